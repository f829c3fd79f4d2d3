import type { CommandSpec } from "../command.js";
import { cluster } from "./cluster.js";
import { compare } from "./compare.js";
import { describe } from "./describe.js";
import { explain } from "./explain.js";
import { outliers } from "./outliers.js";
import { predict } from "./predict.js";
import { rank } from "./rank.js";
import { recommend } from "./recommend.js";
import { reduce } from "./reduce.js";
import { rules } from "./rules.js";
import { train } from "./train.js";
import { tune } from "./tune.js";
import { worker } from "./worker.js";

export const COMMANDS: readonly CommandSpec<never>[] = [
  describe,
  compare,
  train,
  tune,
  predict,
  explain,
  cluster,
  outliers,
  reduce,
  rules,
  recommend,
  rank,
  worker,
];
