/** The factor's working, in the order of the books: k-distances, reachability distances, densities, factors. */
import { metricName } from "../../compute/geometry/metrics.js";
import { largest } from "../../compute/largest.js";
import type { Nearest } from "../../compute/neighbours/nearest.js";
import { thresholdStep, verdictStep } from "../../data/detector.js";
import { counted, figureText } from "../../data/figures.js";
import { rowsShown, stepTable } from "../../data/trace.js";
import { gather, indices, mean } from "../../data/vector.js";
import type { Figure, Step } from "../../data/working.js";
import { type DensityState, reachAt } from "./densities.js";

/** A longer list does not fit a line. */
const MOST_LISTED = 8;

/** `widened` rows have k or more copies. A table too long to show whole is shown by its most unusual rows. */
export function fittingSteps(state: DensityState, neighbours: Nearest, widened: number): Step[] {
  const { nNeighbors: k, kDistances, densities, scores, offset, metric } = state;
  const factors = scores.map((score) => -score);
  const order = indices(scores.length);
  const shown = rowsShown(order.length);
  const isLong = shown < order.length;
  if (isLong) order.set(largest(factors, shown));
  const table = (columns: string[], cells: (row: number) => Figure[]) =>
    stepTable(["row", ...columns], order, (row) => [row + 1, ...cells(row)]);
  const each = (row: number, figure: (at: number) => number) => Array.from(indices(k), (at) => figure(row * k + at));
  const reaches = (row: number) => each(row, (at) => reachAt(neighbours, kDistances, at));
  const around = (row: number) => each(row, (at) => densities[neighbours.rows[at]]);
  const copies = `; for the ${counted(widened, "row")} with ${k} or more copies, to the farthest of the ${k} nearest different rows, and at most the median`;
  return [
    {
      kind: "neighbours",
      title: `Find each row's ${k} nearest, the lower row winning a tie${isLong ? " (the most unusual rows are shown)" : ""}`,
      facts: { k, metric: metricName(metric) },
      table: table(["neighbours", "distances"], (row) => [
        listed(each(row, (at) => neighbours.rows[at] + 1)),
        listed(each(row, (at) => neighbours.distances[at])),
      ]),
    },
    {
      kind: "k-distances",
      title: `k-distance = the distance to the farthest of them${widened > 0 ? copies : ""}`,
      table: table(["k-distance"], (row) => [kDistances[row]]),
    },
    {
      kind: "densities",
      title: "Reachability distance = max(distance, the neighbour's k-distance), and local density = 1 / their mean",
      table: table(["reachability distances", "mean", "density"], (row) => [
        listed(reaches(row)),
        mean(reaches(row)),
        densities[row],
      ]),
    },
    {
      kind: "factors",
      title: "Factor = the neighbours' mean density / the row's own",
      table: table(["neighbours' densities", "mean", "own density", "factor"], (row) => [
        listed(around(row)),
        mean(around(row)),
        densities[row],
        factors[row],
      ]),
    },
    thresholdStep("factor", scores, offset),
  ];
}

export function explainRow(
  state: DensityState,
  neighbours: Nearest,
  row: number,
  density: number,
  score: number,
): Step[] {
  const { nNeighbors: k, kDistances, densities, offset, metric } = state;
  const near = neighbours.rows.subarray(row * k, (row + 1) * k);
  const columns = ["training row", "distance", "its k-distance", "reachability distance", "its density"];
  const table = stepTable(columns, near, (other, place) => {
    const at = row * k + place;
    return [
      other + 1,
      neighbours.distances[at],
      kDistances[other],
      reachAt(neighbours, kDistances, at),
      densities[other],
    ];
  });
  return [
    {
      kind: "neighbours",
      title: `The ${counted(k, "nearest training row")}`,
      facts: { metric: metricName(metric) },
      table,
    },
    {
      kind: "factor",
      title: "Density = 1 / the mean reachability distance, and factor = the neighbours' mean density / its own",
      facts: {
        "mean reachability distance": 1 / density,
        density,
        "neighbours' mean density": mean(gather(densities, near)),
      },
    },
    verdictStep("factor", score, offset),
  ];
}

function listed(figures: readonly number[]): string {
  const texts = figures.map(figureText);
  return (texts.length > MOST_LISTED ? [...texts.slice(0, 3), "…", texts.at(-1)] : texts).join(", ");
}
