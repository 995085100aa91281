/** What the Node and browser entries both export. */
export type {
  Change,
  Contents,
  Covering,
  Diagnosability,
  Element,
  Experiments,
  LayerKind,
  Explanation,
  Finding,
  GroupReport,
  Inventory,
  Level,
  Outcome,
  RankOptions,
  RankingExport,
  RankingFormat,
  RankingReport,
  Role,
  RunFormat,
  RunSummary,
  Selection,
  Suspect,
  TechniqueInfo,
  TestInfo,
  Warning,
  WarningCode,
  Weights,
} from "../../generated/engine.js";
export { FaultlensError } from "./error.ts";
export type { Run, RunExport } from "./run.ts";
export type {
  BugResult,
  Evaluation,
  HeadToHead,
  SkippedBug,
  Summary,
  Table,
  TableFormat,
} from "../../generated/engine.js";
export { type NamedBug, type StudyProgress, exportEvaluation } from "./evaluate.ts";
