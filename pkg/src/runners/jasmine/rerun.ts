// Jasmine runs each experiment in a fresh process.
import { intercept } from "../../record/runtime/intercept.ts";
import { isCommandOf, type Rerunner } from "../rerunner.ts";
import { whenLoaded } from "../when-loaded.ts";
import type { Command } from "./internals.ts";

export const jasmine: Rerunner = {
  name: "Jasmine",
  recognise(found) {
    const isCommand = isCommandOf("jasmine");
    if (isCommand) found();
    whenLoaded<{ prototype: Command }>(/\/jasmine\/lib\/jasmine\.js$/, ({ prototype }) =>
      intercept(prototype, "execute", (proceed, _, command) => {
        // Jasmine shuffles by default, with a seed that it would choose later and not give out.
        const seed = isCommand && !command.env.configuration().seed && `${Math.floor(Math.random() * 1e5)}`;
        if (seed) command.seed(seed);
        found({ argv: seed ? [`--seed=${seed}`] : [] });
        return proceed();
      }),
    );
  },
};
