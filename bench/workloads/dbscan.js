import { readFileSync } from "node:fs";
import { dbscan, kDistances, toFrame, toRows } from "orebody";
import { blobs, documents, publicFile } from "../support/data.js";
import { fastest, python, withOneDal } from "../support/peers.js";
import { within } from "../support/workloads.js";

const peer = (name) => python("scikit-learn, 2 jobs", `dbscan_peer.${name}`);
const dense = (rows, cols, centres, spread) => (scale) => blobs({ rows: rows * scale, cols, centres, spread }).X;

/** The clusters, the core points, and a sum that any change of label would move. */
const summary = ({ nClusters, coreSampleIndices, labels }) => [
  nClusters,
  coreSampleIndices.length,
  labels.reduce((sum, label, row) => sum + label * (1 + (row % 97)), 0),
];

const housing = publicFile("tables/california-housing.csv");

function districts() {
  const lines = readFileSync(housing.path, "utf8").trim().split("\n").slice(1);
  const { rows, cols, data } = toFrame(lines.map((line) => line.split(",", 2).map(Number).reverse()));
  return { rows, cols, data };
}

const fitting = (name, input, rowsOf, options, { nested, ...rest } = {}) => ({
  name: `dbscan/${name}`,
  input: `${input}, eps ${options.eps}`,
  data: (scale) => ({ X: rowsOf(scale), options }),
  ours({ X }) {
    const rows = nested ? toRows(X) : X;
    return { run: () => dbscan(options).fit(rows), answer: summary };
  },
  peer: fastest(withOneDal("dbscan_peer.cluster")),
  agree: within(0),
  ...rest,
});

export default [
  fitting("few-columns", "200,000 x 2, 20 blobs", dense(200_000, 2, 20, 10), { eps: 0.1 }, { target: 6 }),
  fitting("many-columns", "40,000 x 16, 20 blobs", dense(40_000, 16, 20, 2), { eps: 3.5 }, { target: 6 }),
  fitting("one-cloud", "20,000 x 16, one blob", dense(20_000, 16, 1, 1), { eps: 3 }),
  fitting("three-columns", "100,000 x 3, half of it noise", dense(100_000, 3, 10, 3), { eps: 0.14 }),
  fitting("five-columns", "30,000 x 5", dense(30_000, 5, 10, 3), { eps: 0.8 }),
  fitting("wide-eps", "20,000 x 8, most of a blob within reach", dense(20_000, 8, 20, 5), { eps: 4 }),
  fitting(
    "haversine",
    "california-housing.csv, 20,640 places",
    districts,
    { eps: 5, metric: "haversine" },
    { missing: housing.missing },
  ),
  fitting(
    "sparse",
    "5,000 documents x 30,000 words, cosine",
    (scale) => documents({ rows: 5000 * scale, cols: 30_000 }).X,
    { eps: 0.4501, metric: "cosine" },
  ),
  fitting("small", "150 x 4 as nested arrays", dense(150, 4, 3, 3), { eps: 1.5 }, { nested: true }),
  {
    name: "dbscan/k-distances",
    input: "100,000 x 2",
    data: (scale) => ({ X: dense(100_000, 2, 20, 10)(scale) }),
    ours: ({ X }) => ({ run: () => kDistances(X), answer: (curve) => curve.reduce((sum, value) => sum + value) }),
    peer: peer("k_distances"),
    agree: within(1e-9),
  },
];
