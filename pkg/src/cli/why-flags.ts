import type { RecordOptions } from "../record/record.ts";
import type { ChangeOptions } from "../why/change.ts";
import type { AnswerFlags } from "./answer.ts";
import type { InputFlags } from "./options.ts";

export interface WhyFlags extends InputFlags, RecordOptions, ChangeOptions, AnswerFlags {
  budget?: number;
  allow?: string[];
  values: boolean;
  again?: boolean;
  watch?: boolean;
  open?: boolean;
}
