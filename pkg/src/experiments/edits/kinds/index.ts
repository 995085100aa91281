import type { EditKind } from "../edit-kind.ts";
import { addAwait } from "./add-await.ts";
import { addReturn } from "./add-return.ts";
import { alterLiteral } from "./alter-literal.ts";
import { alterPattern } from "./alter-pattern.ts";
import { dropArgument } from "./drop-argument.ts";
import { dropCall } from "./drop-call.ts";
import { flipBoolean } from "./flip-boolean.ts";
import { flipOnce } from "./flip-once.ts";
import { forceCondition } from "./force-condition.ts";
import { forceOperand } from "./force-operand.ts";
import { moveNumber } from "./move-number.ts";
import { negate } from "./negate.ts";
import { optionalAccess } from "./optional-access.ts";
import { otherProperty } from "./other-property.ts";
import { otherVariable } from "./other-variable.ts";
import { replaceValue } from "./replace-value.ts";
import { skipOnce } from "./skip-once.ts";
import { skipStatement } from "./skip-statement.ts";
import { swapArguments } from "./swap-arguments.ts";
import { swapMethod } from "./swap-method.ts";
import { swapOperator } from "./swap-operator.ts";

/** Those that a person would sooner accept as a repair come first; those that only take code away come last. */
export const EDIT_KINDS: EditKind[] = [
  swapOperator,
  flipBoolean,
  moveNumber,
  negate,
  swapMethod,
  swapArguments,
  optionalAccess,
  addAwait,
  addReturn,
  alterPattern,
  otherVariable,
  otherProperty,
  forceOperand,
  dropCall,
  dropArgument,
  forceCondition,
  skipStatement,
  replaceValue,
  alterLiteral,
  flipOnce,
  skipOnce,
];
