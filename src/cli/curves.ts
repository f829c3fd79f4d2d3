/** Learning and validation curves, as train asks for them and shows them. */
import { messageOf, OptionError, quote } from "../data/errors.js";
import type { Learner } from "../data/learner.js";
import { say } from "../data/message.js";
import type { Block } from "../report/document.js";
import type { Algorithm } from "../workflow/auto/algorithms.js";
import type { Problem } from "../workflow/auto/problem.js";
import type { Curve } from "../workflow/validation/curves.js";
import { flag, grouped, type ValidationFlags } from "./flags.js";
import { parseValues } from "./learning.js";
import type { Runner } from "./runner.js";
import { scoresJson, scoringText } from "./score-blocks.js";
import type { Session } from "./session.js";
import { parseSettings, splitAssignment, valueText } from "./settings.js";

export interface CurveFlags extends ValidationFlags {
  readonly learningCurve?: boolean;
  readonly validationCurve?: string;
}

export const curveFlags = () =>
  grouped("Curves:", [
    flag("--learning-curve", "score on more and more of the training rows"),
    flag("--validation-curve <option=values>", "score each value of one option, such as maxDepth=1,2,4,8"),
  ]);

/** Values that span this factor are drawn by order of magnitude. */
const LOG_SCALE_FROM = 30;

/** The curves that were asked for, by their names in JSON, and as tables and charts. */
export async function curvesOf(
  problem: Problem,
  algorithm: Algorithm,
  learner: Learner,
  flags: CurveFlags,
  runner: Runner,
  session: Session,
) {
  const json: Record<string, object> = {};
  const blocks: Block[] = [];
  const options = (label: string) => ({ ...problem.validation(), onProgress: session.progress(label) });
  const show = (title: string, xLabel: string, curve: Curve) => {
    for (const { value, error } of curve.failures)
      session.note(say`${title}: ${xLabel} ${valueText(value)} failed: ${messageOf(error)}`);
    blocks.push(curveTable(title, xLabel, curve), curveChart(title, xLabel, curve));
    const points = curve.points.map(({ value, train, test }) => ({
      value,
      train: scoresJson(train),
      test: scoresJson(test),
    }));
    return {
      scoring: curve.scoring,
      points,
      failures: curve.failures.map(({ value, error }) => ({ value, error: error.message })),
    };
  };
  if (flags.validationCurve !== undefined) {
    // As in a search, so that a tree is not pruned behind the option's back.
    const open = problem.decided(problem.search(algorithm.name, parseSettings(flags.set)).learner);
    const varied = parseVaried(flags.validationCurve, algorithm, flags.seed);
    const curve = await runner.validationCurve(open, problem.featuresFor([open]), problem.y, {
      ...options("Validation curve"),
      ...varied,
    });
    json.validationCurve = { option: varied.paramName, ...show("Validation curve", varied.paramName, curve) };
  }
  if (flags.learningCurve) {
    const curve = await runner.learningCurve(
      learner,
      problem.featuresFor([learner]),
      problem.y,
      options("Learning curve"),
    );
    json.learningCurve = show("Learning curve", "training rows", curve);
  }
  return { json, blocks };
}

/** An option's name alone means the values that tune would try. */
function parseVaried(text: string, algorithm: Algorithm, seed?: number) {
  const { grid = {} } = algorithm;
  if (Object.hasOwn(grid, text)) return { paramName: text, paramRange: grid[text] };
  const [paramName, values] = splitAssignment(text, "--validation-curve maxDepth=1,2,4,8");
  if (values.includes(".."))
    throw new OptionError(`A curve takes a list such as 1,2,4,8, not the range ${quote(values)}.`);
  return { paramName, paramRange: parseValues(algorithm, paramName, values, seed) };
}

function curveTable(title: string, xLabel: string, curve: Curve): Block {
  return {
    type: "table",
    title: `${title}: mean ${scoringText(curve)} over the folds`,
    columns: [xLabel, "training", "test", "test deviation"],
    rows: curve.points.map(({ value, train, test }) => [valueText(value), train.mean, test.mean, test.std]),
  };
}

/** Values that are not all numbers are spaced evenly. */
function curveChart(title: string, xLabel: string, curve: Curve): Block {
  const values = curve.points.map(({ value }) => value);
  const areNumbers = values.every((value) => typeof value === "number" && Number.isFinite(value));
  const points = areNumbers ? curve.points.toSorted((a, b) => Number(a.value) - Number(b.value)) : curve.points;
  const x = points.map(({ value }, at) => (areNumbers ? Number(value) : at));
  const series = (["train", "test"] as const).map((side) => ({
    name: side === "train" ? "training rows" : "test rows",
    x,
    y: points.map((point) => point[side].mean),
    errors: points.map((point) => point[side].std),
  }));
  const ticks = points.map(({ value }) => valueText(value));
  const isLog = areNumbers && x[0] > 0 && x[x.length - 1] >= LOG_SCALE_FROM * x[0];
  const yLabel = `${scoringText(curve)} ± deviation`;
  return { type: "chart", title, chart: { kind: "bands", xLabel, yLabel, series, ticks, isLog } };
}
