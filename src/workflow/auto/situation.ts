/** Tells an algorithm about the user's data, and takes its advice. */
import type { Settings, Situation } from "../../data/abilities.js";
import { isCoded } from "../../data/column.js";
import { type Features, toFrame } from "../../data/frame.js";
import type { Learner } from "../../data/learner.js";
import { say, setting } from "../../data/message.js";
import { checkIsOptions, defined } from "../../data/options.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import type { Table } from "../../data/table.js";
import { stepsFor } from "../preprocessing/auto-steps.js";
import { fitSteps } from "../preprocessing/pipeline.js";
import { type Algorithm, findAlgorithm, learnerOf } from "./algorithms.js";
import { densify } from "./part.js";

interface Circumstances extends Pick<Situation, "note">, Partial<Pick<Situation, "purpose" | "needsProbabilities">> {
  readonly X: Table | SparseMatrix;
  /** The text columns. */
  readonly text: readonly string[];
  readonly inBatches?: boolean;
  /** Whether the columns will be scaled for this learner. */
  scales?(learner: Learner): boolean;
}

/** Sparse rows narrower than this are as easily handled as dense ones. */
const WIDE_COLUMNS = 100;

/** The algorithm or its stand-in, and the options that it suggests for this data under those that were given. */
export function advise(asked: Algorithm, options: Settings, circumstances: Circumstances) {
  checkIsOptions(asked.name, options);
  const { X, text, note, purpose = "score", needsProbabilities = false, inBatches = false } = circumstances;
  const areCounts = asked.standIn !== undefined && isSparse(X) && X.values.every((value) => value >= 0);
  const algorithm = findAlgorithm(asked.standIn?.({ inBatches, areCounts }) ?? asked.name, asked.task);
  let rows: Features | undefined;
  let settled = defined(options);
  const prepared = () => (rows ??= rowsSeenBy(learnerOf(algorithm, settled), circumstances));
  const isWide = isSparse(X) ? X.cols > WIDE_COLUMNS : text.length > 0;
  const hasCategories = !isSparse(X) && X.columns.some(({ type }) => type === "category");
  const facts = { purpose, needsProbabilities, inBatches, areCounts, isWide, hasCategories, rows: X.rows };
  const suggested = algorithm.suggest?.({ ...facts, given: options, prepared, note });
  // A suggestion, such as a metric, can change what the learner needs done to the rows.
  settled = { ...suggested, ...settled };
  return { algorithm, options: settled, prepared };
}

/** For a learner whose columns are about to be scaled. Categories never are. */
export function noteScaling(X: Table | SparseMatrix, note: Situation["note"]): void {
  if (isSparse(X) || X.columns.some((column) => !isCoded(column)))
    note(say`Scaled the columns, so that each counts alike. To keep their units, add ${setting("scale", false)}.`);
}

function rowsSeenBy(learner: Learner, { X, text, scales }: Circumstances): Features {
  const { traits } = learner;
  const source = isSparse(X) && traits.sparse ? X : toFrame(isSparse(X) ? densify(X) : X);
  const steps = stepsFor(source, { ...traits, needsScaling: scales?.(learner) ?? traits.needsScaling }, text);
  return fitSteps(steps, source, undefined, undefined, []);
}
