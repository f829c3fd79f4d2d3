/**
 * Where Newton's method starts, and how it steps. Among very many rows, a sample's optimum is near the whole's, and
 * its second derivatives are near enough for the few steps that remain. The slopes always come from every row, so the
 * optimum is the same.
 */
import { takePoints } from "../../../compute/geometry/points.js";
import { scaleBy } from "../../../compute/linalg/rows.js";
import { matrix } from "../../../data/matrix.js";
import { Random } from "../../../data/random.js";
import { gather, indices, sum } from "../../../data/vector.js";
import { LinearRows } from "../../linear/fast/rows.js";
import { matrixStep, newtonStep } from "../../linear/fast/steps.js";
import { type NewtonStep, newton, promiseOf } from "../../linear/newton.js";
import type { LinearProblem } from "../../linear/problem.js";
import { type Examples, lossOf } from "../losses.js";

/** The sample has this many rows for each weight of a plane, and more where some class is rare. */
const ROWS_PER_WEIGHT = 250;
/** A sample is worth having if it is at most one row in this many. */
const MIN_STRIDE = 4;
/** It differs from the whole by more than this anyway. */
const SAMPLE_STOP = { tol: 0.05, maxIter: 10, isRough: true };
/** Unless each step's promise is below this share of the last, the sample has missed something, such as a rare value. */
const FAST_ENOUGH = 0.1;
/** After this many steps the second derivatives change by less than the sample gets them wrong. */
const FRESH_STEPS = 2;

export function headStart(
  problem: LinearProblem,
  examples: Examples,
): { start: Float64Array; step: NewtonStep; sampled?: number } {
  const { rows, loss } = problem;
  const { totals } = examples;
  const start = priorOdds(problem, totals);
  const evenness = (totals.length * totals.reduce((a, b) => Math.min(a, b))) / sum(totals);
  const stride = Math.floor((rows.count * Math.sqrt(evenness)) / (ROWS_PER_WEIGHT * (rows.cols + 1)));
  if (stride < MIN_STRIDE || !rows.isNarrow) return { start, step: newtonStep(problem) };

  const random = Random.seeded(0, "logisticRegression");
  const chosen = indices(Math.floor(rows.count / stride)).map((block) => block * stride + random.below(stride));
  const scaled = (values: Float64Array) => {
    const taken = gather(values, chosen);
    scaleBy(taken, stride);
    return taken;
  };
  const few = new LinearRows(takePoints(rows.points, chosen), rows.constant, rows.origin, loss.planes);
  const [codes, costs] = [gather(examples.codes, chosen), scaled(examples.costs)];
  if (!totals.every((_, wanted) => codes.some((code, at) => code === wanted && costs[at] > 0)))
    return { start, step: newtonStep(problem) };
  const sample = { ...problem, rows: few, loss: lossOf({ codes, costs, totals }, loss.planes), shared: undefined };
  const { weights } = newton(sample, newtonStep(sample), SAMPLE_STOP, undefined, { weights: start, nIter: 0 });
  let [products, steps] = [matrix(0, 0), 0];
  const sampledProducts = () => {
    if (steps++ < FRESH_STEPS) products = few.products(scaled(loss.curvatures));
    return products;
  };
  const rough = loss.planes === 1 ? matrixStep(problem, sampledProducts) : undefined;
  return { start: weights, step: whileFast(problem, rough), sampled: chosen.length };
}

/** The best model that has only intercepts. */
function priorOdds({ rows: { cols, constant }, loss: { planes }, ridges }: LinearProblem, totals: Float64Array) {
  const weights = new Float64Array(ridges.length);
  const logs = totals.map(Math.log);
  for (let plane = 0; plane < planes; plane++) {
    weights[plane * (cols + 1) + cols] =
      constant * (planes === 1 ? logs[1] - logs[0] : logs[plane] - sum(logs) / planes);
  }
  return weights;
}

function whileFast(problem: LinearProblem, rough?: NewtonStep): NewtonStep {
  let exact: NewtonStep | undefined;
  let last = Infinity;
  return (from) => {
    if (rough && !exact) {
      const direction = rough(from);
      const { promise } = promiseOf(problem, from, direction);
      const isFast = promise <= FAST_ENOUGH * last;
      last = promise;
      if (isFast) return direction;
    }
    exact ??= newtonStep(problem);
    return exact(from);
  };
}
