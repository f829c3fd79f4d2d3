import { gradientBoosting } from "orebody";
import { accelerated } from "../support/peers.js";
import { fileProblem, queries } from "../support/trees.js";
import { within } from "../support/workloads.js";

/** Each side explains its own trees, so the contributions are only of like size. The tests check them exactly. */
const SIZE_MARGIN = 0.15;

function workload(name, input, { data, missing }, target) {
  return {
    name: `contributions/${name}`,
    input,
    target,
    missing,
    data(size) {
      const problem = data(size);
      const categories = problem.X.schema?.columns?.flatMap(({ levels }, column) => (levels ? column : [])) ?? [];
      return { ...problem, categories };
    },
    ours({ X, y, testX }) {
      const model = gradientBoosting({ earlyStopping: false }).fit(X, y);
      const meanSize = ({ values }) => values.data.reduce((total, value) => total + Math.abs(value), 0) / values.rows;
      return { run: () => model.contributions(testX), answer: meanSize };
    },
    peer: accelerated("XGBoost", "contributions_peer.boosted"),
    agree: within(SIZE_MARGIN),
  };
}

const drawn = (rows) => ({ data: queries(20_000, 30, rows, 2) });

export default [
  workload("boosting", "5,000 x 30, 100 trees of 31 leaves", drawn(5000), 3),
  workload(
    "adult",
    "adult: 6,500 x 14, with categories and missing values, 100 trees",
    fileProblem("adult.data", { target: 14 }),
  ),
  workload("small", "10 x 30, 100 trees", drawn(10)),
];
