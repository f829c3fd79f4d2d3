/** Runs any of the algorithms that learn from a table. */
import { autoPipeline, DataError, type Features, type Fitted, type Learner, type Step } from "../../src/index.js";
import { parseTable } from "../../src/io/parse.js";
import type { Position } from "../../src/report/charts/ellipse.js";
import { buildLearner } from "../../src/workflow/catalogue.js";
import { PipelineModel } from "../../src/workflow/preprocessing/pipeline.js";
import { type Algorithm, givenTo, type Variant, variantFor } from "../algorithms.js";
import { optionsOf } from "../controls.js";
import type { Setup } from "../protocol.js";
import { ALGORITHMS } from "./catalogue.js";
import { type CodedAnswer, call, literal, program } from "./code.js";
import { detectionOf } from "./detector.js";
import { modelPictures } from "./model-pictures.js";
import { barePicture, PlaneView } from "./plane-view.js";
import { type Posed, pose } from "./problem.js";
import { rememberingReader } from "./reader.js";
import { type Findings, type Run, snapshotAt, tracePictures } from "./run.js";
import { SCORERS, scores } from "./scores.js";
import { emptyBoard, Sheet } from "./sheet.js";
import { advisedOptions } from "./suggestions.js";

/** The fields to report of a model that has them, and their names for people. */
const FIELDS = {
  nLeaves: "Leaves",
  nNodes: "Nodes",
  nClusters: "Clusters",
  eps: "eps",
  inertia: "Inertia",
  weights: "Weights",
  explainedVarianceRatio: "Shares of variance",
  center: "Subtracts",
  scale: "Divides by",
  nIter: "Iterations",
};
const NO_WORKING: Step = { kind: "result", title: "Fitted, with no working to show" };
const read = rememberingReader(parseTable);

export async function runLearner(algorithm: Algorithm, setup: Setup, findings: Findings): Promise<Run> {
  if (setup.onBoard) findings.view = { main: barePicture(emptyBoard()), others: [] };
  const problem = pose(await read(setup, findings), algorithm, setup, findings);
  const { X, y, columns } = problem;
  const { needsCounts = false } = buildLearner(variantFor(algorithm, columns.task).kind).traits;
  const sheet = columns.plottable.length > 0 ? new Sheet(problem, needsCounts) : undefined;
  findings.columns = columns;
  findings.view = { main: sheet && barePicture(sheet.plane()), others: [] };

  const variant = suitedVariant(algorithm, problem);
  const { kind } = variant;
  const given = optionsOf(givenTo(variant, setup.values));
  const options = advisedOptions(algorithm.name, variant, given, problem, findings);
  findings.suggested = Object.fromEntries(Object.entries(options).filter(([name]) => !(name in given)));
  const bare = buildLearner(kind, options);
  const learner: Learner = columns.prepare ? autoPipeline(bare) : bare;
  const steps: Step[] = [];
  const model = learner.fit(X, y, { onStep: (step) => steps.push(step) });
  if (steps.length === 0) steps.push(NO_WORKING);
  const pipeline = model instanceof PipelineModel ? model : undefined;
  const final: Fitted = pipeline?.final ?? model;
  if (pipeline && bare.traits.needsScaling)
    findings.notes.push(["Numbers are standardised first, and the working is in those units."]);

  const prepare = (features: Features) => pipeline?.prepare(features) ?? features;
  const prepared = prepare(X);
  const detection = detectionOf(final, prepared);
  const answers = [
    ...(detection ? [detection.answer] : []),
    ...scores(learner, model, problem, findings),
    ...fieldsOf(final, pipeline ? "model.final" : "model"),
  ];
  const code = codeFor(kind, options, problem, answers);

  const plane =
    sheet &&
    new PlaneView({ algorithm, problem, sheet, steps, final, detection, prepare, preparation: pipeline?.steps ?? [] });
  const picturesOf = modelPictures({ final, options, sheet, detection, prepared, prepare });
  const view = (index: number, probe?: Position) => {
    const now = index === steps.length - 1 ? final : snapshotAt(steps, index).model?.();
    return { ...plane?.at(index, now, probe), others: [...picturesOf(now), ...tracePictures(steps, index)] };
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
  const scorers = SCORERS.filter((name) => answers.some(({ expression }) => expression.includes(`${name}(`)));
  const imports = [kind, problem.poser, ...(problem.columns.prepare ? ["autoPipeline"] : []), ...scorers];
  return program({ imports, reader: "readTable", lines, answers });
}

function suitedVariant(algorithm: Algorithm, { columns: { task, target } }: Posed): Variant {
  const suits = (candidate: Algorithm) => variantFor(candidate, task).task === task;
  if (!task || suits(algorithm)) return variantFor(algorithm, task);
  const [held, predicted] = task === "regression" ? ["amounts", "classes"] : ["classes", "amounts"];
  const others = ALGORITHMS.filter(suits).map(({ name }) => name);
  const remedy = `Choose another target, or one of ${others.join(", ")}.`;
  throw new DataError(`${algorithm.name} predicts ${predicted}, but ${literal(target)} holds ${held}. ${remedy}`);
}

function fieldsOf(model: Fitted, name: string): CodedAnswer[] {
  return Object.entries(FIELDS).flatMap(([field, label]): CodedAnswer[] => {
    const value: unknown = Reflect.get(model, field);
    if (value instanceof Float64Array) return [{ label, value: [...value], expression: `...${name}.${field}` }];
    return typeof value === "number" ? [{ label, value, expression: `${name}.${field}` }] : [];
  });
}
