/** `--test FILE`: read before the work, so that a bad file fails early, and scored after every choice is made. */
import { DataError, messageOf, quote } from "../data/errors.js";
import { counted } from "../data/figures.js";
import { toFrame } from "../data/frame.js";
import type { Fitted } from "../data/learner.js";
import { say } from "../data/message.js";
import { numericSchema } from "../data/schema.js";
import { isSparse } from "../data/sparse.js";
import type { Scoring } from "../evaluation/scorers.js";
import type { Block } from "../report/document.js";
import type { Problem } from "../workflow/auto/problem.js";
import { type TestSet, testSet } from "../workflow/auto/test-set.js";
import { figureBlocks } from "./decisions.js";
import { detailBlocks } from "./detail-blocks.js";
import type { ValidationFlags } from "./flags.js";
import type { Input } from "./input.js";
import { trainedOnOf } from "./model-file.js";
import { readNewRows } from "./new-rows.js";
import { outOfFoldCharts, scoringText } from "./score-blocks.js";
import type { Session } from "./session.js";

export async function readTestFile(
  problem: Problem,
  input: Input,
  flags: ValidationFlags,
  session: Session,
): Promise<TestSet | undefined> {
  const { test: file } = flags;
  if (file === undefined) return undefined;
  const { X, target, task, classSizes } = problem;
  const model = {
    schema: isSparse(X) ? numericSchema(X.cols) : toFrame(X).schema,
    classes: task === "classification" ? [...classSizes.keys()] : undefined,
  };
  const trainedOn = trainedOnOf(input.first, target, session);
  // The training columns' types stand in for the flags that chose them, which may name columns that this file lacks.
  const whole = { ...flags, ignore: [], categorical: [], out: undefined, batchRows: Number.MAX_SAFE_INTEGER };
  for await (const { X: rows, truth } of readNewRows(file, { model, trainedOn }, whole, session)) {
    if (!truth)
      throw new DataError(
        `${file} has no column ${quote(target)} to score against. For its predictions, use orebody predict.`,
      );
    try {
      return testSet(problem, rows, truth, { onMessage: session.note });
    } catch (error) {
      throw error instanceof DataError ? new DataError(say`${file}: ${messageOf(error)}`, error) : error;
    }
  }
  throw new DataError(`${file} has no rows.`);
}

/** `who` names the model. With no test set, there is nothing to show. */
export function tested(
  test: TestSet | undefined,
  model: Fitted | undefined,
  who: string,
  session: Session,
  scoring?: string,
) {
  if (!test || !model) return { blocks: [], charts: () => [] };
  const predictions = session.flags.report !== undefined;
  const { answers, ...json } = test.assess(model, { scoring: scoring as Scoring, predictions });
  const { score, baseline, rows } = json;
  const figure = score === undefined ? `no ${json.scoring}` : `${scoringText(json)} ${score.toFixed(3)}`;
  const against =
    baseline === undefined ? "" : `, against the baseline's ${baseline.toFixed(3).replace("-0.000", "0.000")}`;
  const blocks: Block[] = [
    { type: "text", text: `test: ${who} has ${figure} on the test file's ${counted(rows, "row")}${against}` },
    ...figureBlocks(json.decisions, ", on the test file"),
    ...detailBlocks(json, "on the test file"),
  ];
  return { json, blocks, charts: () => outOfFoldCharts(test.y, answers, ", on the test file") };
}
