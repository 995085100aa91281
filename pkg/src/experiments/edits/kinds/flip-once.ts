// Predicate switching (Zhang, Gupta and Gupta, 2006). It shows where a condition lacks a case.
import { type EditKind, isCondition, replace } from "../edit-kind.ts";
import { negated } from "./negate.ts";

export const flipOnce: EditKind = {
  id: "flip-once",
  once: true,
  propose: (path, source) =>
    isCondition(path)
      ? [replace(path.node, negated(path.node, source), "With this condition flipped just once")]
      : [],
};
