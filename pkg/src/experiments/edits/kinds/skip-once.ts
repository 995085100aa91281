// Shows where a statement that is right as a rule lacks a guard for one case.
import type { EditKind } from "../edit-kind.ts";
import { skipStatement } from "./skip-statement.ts";

export const skipOnce: EditKind = {
  id: "skip-once",
  isLongShot: true,
  once: true,
  propose: (path, source) =>
    skipStatement
      .propose(path, source)
      .map((edit) => ({ ...edit, text: "With this statement skipped just once" })),
};
