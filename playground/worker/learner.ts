/** Runs any of the algorithms that learn from a table. */
import {
  accuracyScore,
  autoPipeline,
  buildLearner,
  crossValidate,
  DataError,
  type Features,
  type Fitted,
  type Learner,
  OrebodyError,
  PipelineModel,
  r2Score,
  type Step,
} from "../../src/index.js";
import { parseTable } from "../../src/io/parse.js";
import type { Position } from "../../src/report/charts/ellipse.js";
import type { Algorithm } from "../algorithms.js";
import { optionsOf } from "../controls.js";
import type { Setup } from "../protocol.js";
import { type CodedAnswer, call, literal, program } from "./code.js";
import { modelPictures } from "./model-pictures.js";
import { barePicture, PlaneView } from "./plane-view.js";
import { type Posed, pose } from "./problem.js";
import { rememberingReader } from "./reader.js";
import { type Findings, type Run, snapshotAt, tracePictures } from "./run.js";
import { emptyBoard, Sheet } from "./sheet.js";

/** Cross-validation fits five more times: with fewer rows it says little, and with more it holds up the picture. */
const VALIDATED_ROWS = { least: 15, most: 5000 };
const SCORERS = ["accuracyScore", "r2Score", "crossValidate"];
const read = rememberingReader(parseTable);

export async function runLearner(algorithm: Algorithm, setup: Setup, findings: Findings): Promise<Run> {
  if (setup.onBoard) findings.view = { main: barePicture(emptyBoard()), others: [] };
  const problem = pose(await read(setup, findings), algorithm, setup, findings);
  const { X, y, columns } = problem;
  const sheet = columns.plottable.length > 0 ? new Sheet(problem, setup.onBoard) : undefined;
  findings.columns = columns;
  findings.view = { main: sheet && barePicture(sheet.plane()), others: [] };

  const kind = kindFor(algorithm, problem);
  const options = { ...optionsOf(algorithm.controls, setup.values, columns.task), ...algorithm.fixed };
  const bare = buildLearner(kind, options);
  const learner: Learner = columns.prepare ? autoPipeline(bare) : bare;
  const steps: Step[] = [];
  const model = learner.fit(X, y, { onStep: (step) => steps.push(step) });
  const pipeline = model instanceof PipelineModel ? model : undefined;
  const final: Fitted = pipeline?.final ?? model;
  if (pipeline && bare.traits.needsScaling)
    findings.notes.push(["Numbers are standardised first, and the working is in those units."]);

  const answers = [
    ...scores(learner, model, problem, findings),
    ...fieldsOf(algorithm, final, pipeline ? "model.final" : "model"),
  ];
  const code = codeFor(kind, options, problem, answers);

  const prepare = (features: Features) => pipeline?.prepare(features) ?? features;
  const plane =
    sheet && new PlaneView({ algorithm, problem, sheet, steps, final, prepare, preparation: pipeline?.steps ?? [] });
  const picturesOf = modelPictures({ final, options, sheet, prepared: prepare(X), prepare });
  const view = (index: number, probe?: Position) => {
    const now = index === steps.length - 1 ? final : snapshotAt(steps, index).model?.();
    return { ...plane?.at(index, now, probe), others: [...picturesOf(now), ...tracePictures(algorithm, steps, index)] };
  };
  return { steps, answers, code, view };
}

function codeFor(kind: string, options: object, problem: Posed, answers: readonly CodedAnswer[]): string {
  const bare = call(kind, [], options);
  const lines = [
    ...problem.lines,
    `const learner = ${problem.columns.prepare ? call("autoPipeline", [bare]) : bare};`,
    `const model = learner.fit(${problem.y ? "X, y" : "X"});`,
  ];
  const scorers = SCORERS.filter((name) => answers.some(({ expression }) => expression.startsWith(name)));
  const imports = [kind, problem.poser, ...(problem.columns.prepare ? ["autoPipeline"] : []), ...scorers];
  return program({ imports, reader: "readTable", lines, answers });
}

function kindFor({ id, title, regressor }: Algorithm, { columns }: Posed): string {
  if (columns.task !== "regression") return id;
  if (regressor) return regressor;
  const remedy = "Choose another target, or CART, a random forest, SVM or k-nearest neighbours.";
  throw new DataError(`${title} predicts classes, but ${literal(columns.target)} holds amounts. ${remedy}`);
}

function scores(
  learner: Learner,
  model: Fitted,
  { X, y, columns, validation }: Posed,
  { notes }: Findings,
): CodedAnswer[] {
  if (!y || !model.predict) return [];
  const [measure, name, score] =
    columns.task === "regression" ? ["R²", "r2Score", r2Score] : ["accuracy", "accuracyScore", accuracyScore];
  const training = {
    label: `Training ${measure}`,
    value: score(y, model.predict(X)),
    expression: `${name}(y, model.predict(X))`,
  };
  if (X.rows < VALIDATED_ROWS.least || X.rows > VALIDATED_ROWS.most) return [training];
  try {
    const { mean } = crossValidate(learner, X, y, validation);
    return [
      training,
      {
        label: `Cross-validated ${measure}`,
        value: mean,
        expression: "crossValidate(learner, X, y, problem.validation()).mean",
      },
    ];
  } catch (error) {
    if (!(error instanceof OrebodyError)) throw error;
    notes.push(["Not cross-validated: ", ...error.parts]);
    return [training];
  }
}

function fieldsOf({ fields = {} }: Algorithm, model: Fitted, name: string): CodedAnswer[] {
  return Object.entries(fields).map(([label, field]) => {
    const value: unknown = Reflect.get(model, field);
    if (value instanceof Float64Array) return { label, value: [...value], expression: `...${name}.${field}` };
    return { label, value: Number(value), expression: `${name}.${field}` };
  });
}
