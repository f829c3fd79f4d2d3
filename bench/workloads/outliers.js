import { isolationForest, localOutlierFactor, toRows } from "orebody";
import { blobs } from "../support/data.js";
import { fastest, python, withOneDal } from "../support/peers.js";
import { within } from "../support/workloads.js";

const mean = (scores) => scores.reduce((sum, score) => sum + score) / scores.length;
const dense =
  (rows, cols, options = {}) =>
  (size) => ({ X: blobs(size.of({ rows, cols, centres: 10, spread: 3 })).X, options });

const isolating = (name, input, data, { nested, ...rest } = {}) => ({
  name: `outliers/isolation${name}`,
  input: `${input}, fit and score`,
  data,
  ours({ X, options }) {
    const rows = nested ? toRows(X) : X;
    return { run: () => isolationForest(options).fit(rows).scoreSamples(rows), answer: mean };
  },
  peer: fastest([
    python("scikit-learn", "outliers_peer.isolate"),
    python("scikit-learn, 2 jobs", "outliers_peer.isolate_on_threads"),
  ]),
  // The trees are random.
  agree: within(0.03),
  ...rest,
});

const factors = (name, input, data, { nested } = {}) => ({
  name: `outliers/lof${name}`,
  input,
  data,
  ours({ X }) {
    const rows = nested ? toRows(X) : X;
    return { run: () => localOutlierFactor().fit(rows).negativeOutlierFactor, answer: mean };
  },
  peer: fastest(withOneDal("outliers_peer.factors")),
  agree: within(1e-6),
});

export default [
  isolating("", "200,000 x 20", dense(200_000, 20), { target: 4 }),
  isolating("-narrow", "500,000 x 3", dense(500_000, 3)),
  isolating("-wide", "20,000 x 300", dense(20_000, 300)),
  isolating("-large-samples", "50,000 x 10, samples of 8,192", dense(50_000, 10, { maxSamples: 8192 })),
  isolating("-small", "150 x 4 as nested arrays", dense(150, 4), { nested: true }),
  factors("", "20,000 x 20", dense(20_000, 20)),
  factors("-narrow", "100,000 x 3", dense(100_000, 3)),
  factors("-small", "150 x 4 as nested arrays", dense(150, 4), { nested: true }),
];
