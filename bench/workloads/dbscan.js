import { readFileSync } from "node:fs";
import { dbscan, kDistances, toFrame, toRows } from "orebody";
import { blobs, documents, publicFile } from "../support/data.js";
import { fastest, python, withOneDal } from "../support/peers.js";
import { within } from "../support/workloads.js";

const peer = (name) => python("scikit-learn, 2 jobs", `dbscan_peer.${name}`);
const dense = (rows, cols, centres, spread) => (size) => blobs(size.of({ rows, cols, centres, spread })).X;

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

const fitting = (name, input, rowsOf, options, { nested, epsFor, ...rest } = {}) => ({
  name: `dbscan/${name}`,
  input: `${input}, eps ${options.eps}`,
  data(size) {
    const X = rowsOf(size);
    return { X, options: { ...options, eps: epsFor?.(X.cols) ?? options.eps } };
  },
  ours({ X, options }) {
    const rows = nested ? toRows(X) : X;
    return { run: () => dbscan(options).fit(rows), answer: summary };
  },
  peer: fastest(withOneDal("dbscan_peer.cluster")),
  agree: within(0),
  ...rest,
});

const threeColumns = (size) =>
  blobs({ rows: size.rows(100_000), cols: size.colsAmong(3), centres: 10, spread: 3, seed: size.seed }).X;
/** Distances within a blob are near √(2 × cols), so this radius takes in about as many rows as `eps` does at `cols`. */
const like = (cols, eps) => ({ epsFor: (drawn) => eps + Math.sqrt(2 * drawn) - Math.sqrt(2 * cols) });

export default [
  fitting("few-columns", "200,000 x 2, 20 blobs", dense(200_000, 2, 20, 10), { eps: 0.1 }, { target: 6 }),
  fitting("three-columns", "100,000 x 3, half of it noise", threeColumns, { eps: 0.14 }, { target: 6 }),
  fitting(
    "many-columns",
    "40,000 x 16, 20 blobs",
    dense(40_000, 16, 20, 2),
    { eps: 3.5 },
    { target: 6, ...like(16, 3.5) },
  ),
  fitting("one-cloud", "20,000 x 16, one blob", dense(20_000, 16, 1, 1), { eps: 3 }, like(16, 3)),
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
    (size) => documents(size.of({ rows: 5000, cols: 30_000 })).X,
    { eps: 0.4501, metric: "cosine" },
  ),
  fitting("small", "150 x 4 as nested arrays", dense(150, 4, 3, 3), { eps: 1.5 }, { nested: true }),
  {
    name: "dbscan/k-distances",
    input: "100,000 x 2",
    data: (size) => ({ X: dense(100_000, 2, 20, 10)(size) }),
    ours: ({ X }) => ({ run: () => kDistances(X), answer: (curve) => curve.reduce((sum, value) => sum + value) }),
    peer: peer("k_distances"),
    agree: within(1e-9),
  },
];
