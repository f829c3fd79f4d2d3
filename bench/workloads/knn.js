import { readFileSync } from "node:fs";
import { knn, knnRegressor, nearestNeighbors, takeRows, toFrame, toRows } from "orebody";
import {
  blobs,
  classification,
  documents,
  generator,
  holdOut,
  publicFile,
  regression,
  shareEqual,
} from "../support/data.js";
import { fastest, python, withOneDal } from "../support/peers.js";
import { noWorseBy, within } from "../support/workloads.js";

const peer = (name, library = "scikit-learn") => python(library, `knn_peer.${name}`);
const total = (values) => values.reduce((sum, value) => sum + value, 0);
const range = (start, end) => Array.from({ length: end - start }, (_, at) => start + at);

/** Only the training rows grow with the scale. */
const split = (generate, rows, queries, shape) => (size) =>
  holdOut(generate(size.of({ rows, ...shape }, queries)), queries);

/** One cell in a thousand is wild, one column is far from the origin, and one is far wider than the rest. */
function awkward(shape) {
  const { X, y } = classification(shape);
  const { uniform } = generator(2);
  const distort = (value, at) => (uniform() < 0.001 ? value * 1e4 : ([value + 1e5, value * 300][at % X.cols] ?? value));
  return { X: { ...X, data: X.data.map(distort) }, y };
}

function texts(size) {
  const [rows, queries] = [size.rows(20_000), 2000];
  const { X, y } = documents({ rows: rows + queries, cols: size.cols(30_000), seed: size.seed });
  return {
    X: takeRows(X, range(0, rows)),
    y: y.subarray(0, rows),
    testX: takeRows(X, range(rows, X.rows)),
    testY: y.subarray(rows),
  };
}

const letter = publicFile("tables/letter-recognition.data");

function letters() {
  const lines = readFileSync(letter.path, "utf8").trim().split("\n");
  const X = toFrame(lines.map((line) => line.split(",").slice(1).map(Number)));
  return holdOut({ X, y: Int32Array.from(lines, (line) => line.charCodeAt(0)) }, 4000);
}

/** Fits and predicts. Tied neighbours may be chosen differently, so the answers are compared by accuracy. */
const classify = (name, input, rowsOf, { options = {}, nested, ...rest } = {}) => ({
  name: `knn/${name}`,
  input,
  data: (size) => ({ ...rowsOf(size), options }),
  ours({ X, y, testX, testY }) {
    const [rows, queries] = nested ? [toRows(X), toRows(testX)] : [X, testX];
    return { run: () => knn(options).fit(rows, y).predict(queries), answer: (labels) => shareEqual(testY, labels) };
  },
  peer: peer("classify"),
  agree: noWorseBy(0.003),
  ...rest,
});

/** Builds and searches, and compares the sum of all the distances. */
const search = (name, input, rowsOf, rest) => ({
  name: `knn/${name}`,
  input,
  data: rowsOf,
  ours: ({ X, testX }) => ({
    run: () => nearestNeighbors().fit(X).kneighbors(testX),
    answer: ({ distances }) => total(distances.data),
  }),
  peer: peer("search"),
  agree: within(1e-6),
  ...rest,
});

const oneRow = (name, input, rowsOf) => ({
  name: `knn/${name}`,
  input,
  data: rowsOf,
  ours({ X, y, testX, testY }) {
    const [model, queries] = [knn().fit(X, y), toRows(testX)];
    return {
      run: () => queries.map((query) => model.predict([query])[0]),
      answer: (labels) => shareEqual(testY, labels),
    };
  },
  peer: peer("one_row"),
  agree: within(0),
});

export default [
  search(
    "brute",
    "50,000 x 64, 10,000 queries, k = 5",
    split(classification, 50_000, 10_000, { cols: 64, classes: 3 }),
    { target: 2, peer: fastest(withOneDal("knn_peer.search")) },
  ),
  search(
    "tree",
    "500,000 x 3 to 5, build and 200,000 queries, k = 5",
    (size) => {
      const shape = { rows: size.rows(500_000) + 200_000, cols: size.colsAmong(5, 3, 4), seed: size.seed };
      return holdOut(blobs({ ...shape, centres: 20, spread: 3 }), 200_000);
    },
    {
      target: 2,
      peer: peer("kd_tree", "SciPy cKDTree, 2 workers"),
    },
  ),
  classify("sparse", "20,000 documents x 30,000 words, 2,000 queries, cosine", texts, {
    options: { metric: "cosine" },
    target: 2,
  }),
  search(
    "embeddings",
    "10,000 x 768, 1,000 queries",
    split(blobs, 10_000, 1000, { cols: 768, centres: 50, spread: 0.3 }),
  ),
  search(
    "awkward",
    "20,000 x 32 with outliers, an offset and a wide column, 5,000 queries",
    split(awkward, 20_000, 5000, { cols: 32, classes: 3 }),
  ),
  classify("manhattan", "10,000 x 32, 2,000 queries", split(classification, 10_000, 2000, { cols: 32, classes: 3 }), {
    options: { metric: "manhattan" },
  }),
  classify("letter", "letter-recognition.data, 16,000 x 16, 4,000 queries", letters, { missing: letter.missing }),
  classify("small", "120 x 4 as nested arrays, 30 queries", split(blobs, 120, 30, { cols: 4, centres: 3 }), {
    nested: true,
  }),
  oneRow("one-row", "50,000 x 64, 100 calls of one row", split(classification, 50_000, 100, { cols: 64, classes: 3 })),
  oneRow("one-row-tree", "100,000 x 3, 200 calls of one row", split(blobs, 100_000, 200, { cols: 3, centres: 5 })),
  {
    name: "knn/regression",
    input: "30,000 x 8, 5,000 queries, k = 20, weighted by distance",
    data: split(regression, 30_000, 5000, { cols: 8 }),
    ours: ({ X, y, testX }) => ({
      run: () => knnRegressor({ nNeighbors: 20, weights: "distance" }).fit(X, y).predict(testX),
      answer: total,
    }),
    peer: peer("regress"),
    agree: within(1e-9),
  },
  {
    name: "knn/radius",
    input: "100,000 x 3, 20,000 queries, sorted",
    data: (size) => ({
      ...split(blobs, 100_000, 20_000, { cols: 3, centres: 5 })(size),
      radius: 0.2 / Math.cbrt(size.scale),
    }),
    ours: ({ X, testX, radius }) => ({
      run: () => nearestNeighbors({ radius }).fit(X).radiusNeighbors(testX),
      answer: ({ indices }) => total(indices.map(({ length }) => length)),
    }),
    peer: peer("within"),
    agree: within(0),
  },
];
