import { readFileSync } from "node:fs";
import { kMeans, matrix, miniBatchKMeans, silhouetteScore, takeRows, toDense, toFrame, toRows } from "orebody";
import { blobs, documents, publicFile } from "../support/data.js";
import { fastest, python, withOneDal } from "../support/peers.js";
import { within } from "../support/workloads.js";

const peer = (name) => python("scikit-learn", `k-means_peer.${name}`);
const inertia = (model) => model.inertia;
const total = (values) => values.reduce((sum, value) => sum + value, 0);
/** Random starts end in different local minima. */
const nearlyAsLow = (ours, theirs) => ours <= 1.02 * theirs;

function firstRows(X, count) {
  const taken = takeRows(X, [...Array(count).keys()]);
  return taken.indptr ? toDense(taken) : taken;
}

/** Each document is scaled to length 1, as a TF-IDF vectoriser leaves it. */
function unitDocuments(shape) {
  const { X, y } = documents(shape);
  for (let row = 0; row < X.rows; row++) {
    const values = X.values.subarray(X.indptr[row], X.indptr[row + 1]);
    const length = Math.hypot(...values);
    for (let at = 0; at < values.length; at++) values[at] /= length;
  }
  return { X, y };
}

const letter = publicFile("tables/letter-recognition.data");

function letters() {
  const lines = readFileSync(letter.path, "utf8").trim().split("\n");
  const { rows, cols, data } = toFrame(lines.map((line) => line.split(",").slice(1).map(Number)));
  return matrix(rows, cols, data);
}

const lloyd = (name, input, rowsOf, { k, rounds, target, tolerance = 1e-9 }) => ({
  name: `k-means/${name}`,
  input,
  target,
  data(size) {
    const X = rowsOf(size);
    return { X, init: firstRows(X, k), rounds };
  },
  ours({ X, init }) {
    const learner = kMeans({ init, maxIter: rounds, tol: 0 });
    return { run: () => learner.fit(X), answer: inertia };
  },
  peer: fastest(withOneDal("k-means_peer.lloyd")),
  agree: within(tolerance),
});

const defaults = (name, input, rowsOf, { k, nested = false, missing }) => ({
  name: `k-means/${name}`,
  input: `${input}, k = ${k}, three k-means++ starts`,
  missing,
  data: (size) => ({ X: rowsOf(size), k, nested }),
  ours({ X }) {
    const rows = nested ? toRows(X) : X;
    return { run: () => kMeans({ nClusters: k }).fit(rows), answer: inertia };
  },
  peer: peer("defaults"),
  agree: nearlyAsLow,
});

const query = (method, input, rowsOf, k) => ({
  name: `k-means/${method}`,
  input,
  data(size) {
    const X = rowsOf(size);
    return { X, init: firstRows(X, k), method };
  },
  ours({ X, init }) {
    const model = kMeans({ init }).fit(init);
    return { run: () => model[method](X), answer: (result) => total(result.data ?? result) };
  },
  peer: peer("query"),
  agree: within(1e-8),
});

const dense = (rows, cols, centres, spread) => (size) => blobs(size.of({ rows, cols, centres, spread })).X;
const narrow = (size) =>
  blobs({ rows: size.rows(1_000_000), cols: size.colsAmong(2, 3), centres: 200, seed: size.seed }).X;
const overlapping = dense(200_000, 32, 200);
const texts = (rows) => (size) => unitDocuments(size.of({ rows, cols: 30_000, classes: 20 })).X;

export default [
  lloyd("blobs", "200,000 x 32, 200 overlapping blobs, k = 64, 30 rounds from fixed centres", overlapping, {
    k: 64,
    rounds: 30,
    target: 2,
  }),
  lloyd("few-columns", "1,000,000 x 2 or 3, k = 16, 30 rounds", narrow, { k: 16, rounds: 30, target: 3 }),
  lloyd("embeddings", "20,000 x 768, k = 50, up to 15 rounds", dense(20_000, 768, 200), {
    k: 50,
    rounds: 15,
    target: 2,
  }),
  // Documents that share no word with any start are tied, and rounding breaks such ties.
  lloyd("sparse", "50,000 documents x 30,000 words, k = 20, 15 rounds", texts(50_000), {
    k: 20,
    rounds: 15,
    target: 2,
    tolerance: 1e-3,
  }),
  defaults("defaults", "100,000 x 20, 30 blobs", dense(100_000, 20, 30), { k: 8 }),
  defaults("many-clusters", "30,000 x 2", dense(30_000, 2, 50, 5), { k: 200 }),
  defaults("small", "150 x 4 as nested arrays", dense(150, 4, 3, 3), { k: 3, nested: true }),
  defaults("letter", "letter-recognition.data, 20,000 x 16", letters, { k: 26, missing: letter.missing }),
  defaults("sparse-defaults", "10,000 documents x 30,000 words", texts(10_000), { k: 8 }),
  query("predict", "200,000 x 32, k = 64", overlapping, 64),
  query("transform", "200,000 x 32, k = 16", overlapping, 16),
  {
    name: "k-means/mini-batch",
    input: "200,000 x 32, k = 64",
    data: (size) => ({ X: overlapping(size), k: 64 }),
    ours: ({ X, k }) => ({ run: () => miniBatchKMeans({ nClusters: k }).fit(X), answer: inertia }),
    peer: peer("mini_batch"),
    agree: nearlyAsLow,
  },
  {
    name: "k-means/stream",
    input: "200,000 x 32 in batches of 5,000, k = 64",
    data: (size) => ({ X: overlapping(size), k: 64, batch: 5000 }),
    ours({ X, k, batch }) {
      const cells = batch * X.cols;
      const batches = Array.from({ length: Math.floor(X.rows / batch) }, (_, at) =>
        matrix(batch, X.cols, X.data.subarray(at * cells, (at + 1) * cells)),
      );
      const run = () => batches.reduce((model, rows) => model.partialFit(rows), miniBatchKMeans({ nClusters: k }));
      const answer = (model) => total(toRows(model.transform(X)).map((row) => Math.min(...row) ** 2));
      return { run, answer };
    },
    peer: peer("stream"),
    agree: nearlyAsLow,
  },
  {
    name: "k-means/silhouette",
    input: "8,000 x 16, 10 clusters",
    data: (size) => blobs(size.of({ rows: 8000, cols: 16, centres: 10 })),
    ours: ({ X, y }) => ({ run: () => silhouetteScore(X, y), answer: (score) => score }),
    peer: peer("silhouette"),
    agree: within(1e-9),
  },
];
