import { InputCheck } from "../../data/check.js";
import { buildColumn, type Column } from "../../data/column.js";
import { isDetector, verdictsOf } from "../../data/detector.js";
import { DataError, OptionError } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { type Features, toTable } from "../../data/frame.js";
import type { Label } from "../../data/labels.js";
import type { Fitted } from "../../data/learner.js";
import { columnOf, toRows } from "../../data/matrix.js";
import { say, setting } from "../../data/message.js";
import { partsText } from "../../data/part.js";
import { Table } from "../../data/table.js";
import { indices } from "../../data/vector.js";
import { toCsv } from "../../io/csv-writer.js";
import { printable } from "../../report/text.js";
import type { CommandSpec } from "../command.js";
import { finalOf } from "../final-model.js";
import {
  type BatchFlags,
  countFlag,
  csvFlag,
  flag,
  type OutputFlags,
  outputFlags,
  type TableFlags,
  tableFlags,
} from "../flags.js";
import { withColumns } from "../input.js";
import { readModelFile } from "../model-file.js";
import { type NewRows, readNewRows } from "../new-rows.js";
import { hasReader, jsonText, print } from "../print.js";
import { RunningCharts } from "../running-charts.js";
import { RunningScore } from "../running-score.js";
import { scoreColumns } from "./outliers.js";

interface PredictFlags extends TableFlags, BatchFlags, OutputFlags {
  readonly probabilities?: boolean;
}

interface Answers {
  /** For a model that only transforms, each row's output. */
  readonly values: ArrayLike<Label> | number[][];
  readonly probabilities?: number[][];
  readonly intervals?: number[][];
  /** A detector's, higher for a more unusual row. */
  readonly scores?: Float64Array;
  readonly columns: readonly Column[];
}

const MOST_FINDINGS_SHOWN = 20;
const MOST_ROWS_HELD = 10_000;

export const predict: CommandSpec<PredictFlags> = {
  usage: "predict <model> <file>",
  summary: "apply a saved model to a file of any size",
  flags: () => [
    csvFlag("write the rows with their predictions, instead of printing the predictions"),
    flag("--probabilities", "add each class's probability"),
    countFlag("--batch-rows <n>", "hold only this many rows at a time"),
    ...tableFlags(),
    ...outputFlags(),
  ],
  async run([modelPath, file], flags, session) {
    const saved = await readModelFile(modelPath);
    const { model } = saved;
    if (flags.probabilities && !model.predictProba)
      throw new OptionError("This model gives no probabilities. Leave out --probabilities.");
    const score = new RunningScore(model.classes);
    const check = new InputCheck(model);
    const probabilities: number[][] = [];
    const intervals: number[][] = [];
    const charts = flags.report === undefined ? undefined : new RunningCharts(model.classes);
    let rows = 0;
    const scores: number[] = [];

    /** Prints each batch as it goes, and yields it for --out. */
    async function* answerBatches(): AsyncGenerator<string> {
      for await (const { table, written, X, truth } of checked(readNewRows(file, saved, flags, session), check)) {
        if (!hasReader() && !flags.out && !flags.report) return;
        if (table.rows === 0) continue;
        const answers = answer(model, X, flags);
        const header = rows === 0;
        if (truth) score.add(truth, answers.values as ArrayLike<Label>);
        charts?.addOutput(answers.columns[0]);
        if (truth) charts?.addTruth(truth, answers.values as ArrayLike<Label>);
        if (flags.json) {
          await print((header ? '{"predictions":[' : ",") + jsonText(answers.values).slice(1, -1));
          for (const row of answers.probabilities ?? []) probabilities.push(row);
          for (const row of answers.intervals ?? []) intervals.push(row);
          for (const value of answers.scores ?? []) scores.push(value);
        } else if (!flags.out) {
          await print(printable(toCsv(new Table(answers.columns), { header }), "\n"));
        }
        rows += table.rows;
        yield flags.out ? toCsv(withColumns(written ?? table, answers.columns), { header }) : "";
      }
      if (rows === 0) throw new DataError(`${file} has no rows.`);
    }

    if (flags.out) await session.write(flags.out, "the predictions", answerBatches());
    else for await (const _ of answerBatches());
    const { findings } = check;
    for (const { message } of findings.slice(0, MOST_FINDINGS_SHOWN)) session.note(`Warning: ${message}`);
    const part = partsText({ shown: MOST_FINDINGS_SHOWN, all: findings.length, noun: "warnings" });
    if (part) session.note(`Those are ${part}; --json has them all.`);
    if (score.summary) session.note(score.summary);
    const rest = {
      rows,
      classes: model.classes,
      probabilities: flags.probabilities ? probabilities : undefined,
      intervals: model.predictInterval && intervals,
      scores: isDetector(model) ? scores : undefined,
      score: score.result,
      findings,
    };
    if (flags.json) await print(`],${jsonText(rest).slice(1)}\n`);
    await session.writeReport(`Predictions of ${finalOf(model).kind} for ${file}`, () => [
      { type: "text", text: `Predicted ${counted(rows, "row")}.` },
      ...session.optional("the charts", () => charts?.blocks(score.result !== undefined) ?? []),
    ]);
  },
};

/**
 * A category with no known value is the wrong column or the wrong codes, but only the last row can settle that. The
 * first batches wait meanwhile, so that a small file prints nothing before it is refused.
 */
async function* checked(batches: AsyncIterable<NewRows>, check: InputCheck): AsyncGenerator<NewRows> {
  const held: NewRows[] = [];
  let rows = 0;
  for await (const batch of batches) {
    held.push(batch);
    if (check.add(batch.X).whollyUnseen.length === 0 || rows > MOST_ROWS_HELD) yield* held.splice(0);
    rows += batch.table.rows;
  }
  const [finding] = check.whollyUnseen;
  if (!finding) return;
  const remedy = say`Use the training file's values, or read these as missing values with ${setting("missing")}.`;
  throw new DataError(say`${finding.message} None of its values is known. ${remedy}`, finding);
}

function answer(model: Fitted, X: Features, flags: PredictFlags): Answers {
  if (!model.predict) {
    const output = model.transform?.(X);
    if (!output || !("data" in output))
      throw new DataError("This saved model neither predicts nor gives dense columns.");
    return { values: flags.json ? toRows(output) : [], columns: toTable(output).columns };
  }
  if (isDetector(model)) {
    const own = model.scoreSamples(X);
    const [values, scores] = [verdictsOf(own, model.offset), own.map((value) => -value)];
    return { values, scores, columns: scoreColumns(scores, values) };
  }
  const values = model.predict(X);
  const prediction = buildColumn("prediction", values, model.classes ? "category" : "number");
  const ends = model.predictInterval?.(X);
  if (ends) {
    const bounds = ["low", "high"].map((end, at) => buildColumn(`prediction_${end}`, columnOf(ends, at)));
    return { values, intervals: flags.json ? toRows(ends) : undefined, columns: [prediction, ...bounds] };
  }
  const shares = flags.probabilities ? model.predictProba?.(X) : undefined;
  if (!shares) return { values, columns: [prediction] };
  const byClass = Array.from(indices(shares.cols), (at) =>
    buildColumn(`P(${model.classes?.[at] ?? at})`, columnOf(shares, at)),
  );
  return { values, probabilities: flags.json ? toRows(shares) : undefined, columns: [prediction, ...byClass] };
}
