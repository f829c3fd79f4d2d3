import { withoutNoise } from "../../data/figures.js";
import { rowOf } from "../../data/matrix.js";
import { stepTable } from "../../data/trace.js";
import type { Explanation } from "../../data/working.js";
import type { Answers } from "./fast/queries.js";

/** Bayes' rule for each row, with the most responsible components first. The cells are log(weight × density). */
export function explainRows(
  { labels, logDensities, cells }: Answers,
  weights: Float64Array,
  peaks: Float64Array,
): Explanation[] {
  return Array.from(labels, (prediction, row) => {
    const scores = rowOf(cells, row);
    const order = Array.from(scores.keys()).sort((a, b) => scores[b] - scores[a]);
    const table = stepTable(
      ["component", "weight", "Mahalanobis distance", "log density", "density", "weight × density", "responsibility"],
      order,
      (at) => [
        at,
        weights[at],
        Math.sqrt(2 * (peaks[at] - scores[at])),
        scores[at] - Math.log(weights[at]),
        Math.exp(scores[at]) / weights[at],
        Math.exp(scores[at]),
        withoutNoise(Math.exp(scores[at] - logDensities[row])),
      ],
    );
    const step = {
      kind: "responsibilities",
      title: `Component ${prediction} has the largest weight × density`,
      facts: { "sum of weight × density": Math.exp(logDensities[row]), "log density": logDensities[row] },
      table,
    };
    return { prediction, steps: [step] };
  });
}
