/** The fastest npm package for each algorithm. Both sides take nested arrays, unless the peer has a quicker form. */
import { readFileSync } from "node:fs";
import * as orebody from "orebody";
import { npmPeer } from "../npm/peer.js";
import { blobs, classification, generator, holdOut, publicFile, shareEqual } from "../support/data.js";
import { noWorseBy, within } from "../support/workloads.js";

const { toRows } = orebody;

const points = (shape) => (size) => ({ rows: toRows(blobs(size.of(shape)).X) });

const labelled = (rows, cols, tested) => (size) => {
  const { X, y, testX, testY } = holdOut(classification(size.of({ rows, cols, classes: 3 }, tested)), tested);
  return { rows: toRows(X), labels: Array.from(y), testRows: toRows(testX), testY };
};

const accuracyOn =
  ({ testRows, testY }) =>
  (model) =>
    shareEqual(testY, model.predict(testRows));

/** Times the fit, and compares accuracy on held-out rows. `make(module)` is the peer's model before training. */
const classifier = (learner, name, make, path) => ({
  ours: (data) => ({ run: () => learner().fit(data.rows, data.labels), answer: accuracyOn(data) }),
  peer: npmPeer(name, async (data, load) => {
    const module = await (await load(path)).default;
    const run = () => {
      const model = make(module);
      model.train(data.rows, data.labels);
      return model;
    };
    return { run, answer: accuracyOn(data) };
  }),
  agree: noWorseBy(0.02),
});

/** The sum of squared distances from each row to its cluster's mean. */
function inertia(rows, labels) {
  const clusters = new Map();
  for (const [at, row] of rows.entries()) clusters.set(labels[at], (clusters.get(labels[at]) ?? new Set()).add(row));
  return [...clusters.values()].reduce((total, cluster) => total + cluster.size * totalVariance([...cluster]), 0);
}

function totalVariance(rows) {
  const mean = (valueOfRow) => rows.reduce((sum, row) => sum + valueOfRow(row), 0) / rows.length;
  return Array.from(rows[0]).reduce((sum, _, at) => sum + mean((row) => row[at] ** 2) - mean((row) => row[at]) ** 2, 0);
}

function vote(labels) {
  const votes = (label) => labels.filter((other) => other === label).length;
  return labels.toSorted((a, b) => votes(b) - votes(a) || a - b)[0];
}

function links(size) {
  const { uniform, below } = generator(1);
  const nodes = size.rows(50_000);
  const from = Array.from({ length: 10 * nodes }, () => below(nodes));
  return { nodes: [...Array(nodes).keys()], from, to: from.map(() => Math.floor(nodes * uniform() ** 3)) };
}

const groceries = publicFile("baskets/groceries.csv");
const FOREST = { nEstimators: 20, maxDepth: 20, minSamplesLeaf: 2, seed: 1 };
const DRUID = "@saehrimnir/druidjs";

// Slower on these inputs: ml-kmeans and skmeans, ml-knn and Druid's own trees, ml-pca, ml-random-forest.
export default [
  {
    name: "k-means",
    input: "20,000 x 16, k = 16, one start, run until nothing moves",
    data: points({ rows: 20_000, cols: 16, centres: 50 }),
    ours: ({ rows }) => ({
      run: () => orebody.kMeans({ nClusters: 16, nInit: 1, tol: 0 }).fit(rows),
      answer: ({ labels }) => inertia(rows, labels),
    }),
    peer: npmPeer(DRUID, async ({ rows }, load) => {
      const { KMeans, Matrix } = await load();
      const X = Matrix.from(rows);
      return {
        run: () => new KMeans(X, { K: 16, seed: 1 }).get_cluster_list(),
        answer: (labels) => inertia(rows, labels),
      };
    }),
    agree: (ours, theirs) => ours <= 1.02 * theirs,
  },
  {
    name: "knn",
    input: "10,000 x 16, 1,000 queries, k = 5",
    data: labelled(10_000, 16, 1000),
    ours: ({ rows, labels, testRows, testY }) => ({
      run: () => orebody.knn().fit(rows, labels).predict(testRows),
      answer: (predicted) => shareEqual(testY, predicted),
    }),
    peer: npmPeer(DRUID, async ({ rows, labels, testRows, testY }, load) => {
      const { NaiveKNN } = await load();
      const [known, asked] = [rows, testRows].map((some) => some.map((row) => Float64Array.from(row)));
      const run = () => {
        const searcher = new NaiveKNN(known);
        return asked.map((row) => vote(searcher.search(row, 5).map(({ index }) => labels[index])));
      };
      return { run, answer: (predicted) => shareEqual(testY, predicted) };
    }),
    agree: within(0),
  },
  {
    name: "pca",
    input: "50,000 x 50, 5 components, fit and transform",
    data: points({ rows: 50_000, cols: 50, centres: 6 }),
    ours: ({ rows }) => ({
      run: () => orebody.pca({ nComponents: 5 }).fit(rows).transform(rows),
      answer: (projected) => totalVariance(toRows(projected)),
    }),
    peer: npmPeer(DRUID, async ({ rows }, load) => {
      const { PCA, Matrix } = await load();
      const X = Matrix.from(rows);
      return {
        run: () => new PCA(X, { d: 5 }).transform(),
        answer: (projected) => totalVariance(projected.to2dArray()),
      };
    }),
    agree: within(1e-6),
  },
  {
    name: "cart",
    input: "1,000 x 10, 3 classes, fully grown",
    data: labelled(1000, 10, 2000),
    ...classifier(orebody.cart, "ml-cart", (ml) => new ml.DecisionTreeClassifier({ minNumSamples: 1 })),
  },
  {
    name: "random-forest",
    input: "3,000 x 10, 3 classes, 20 trees of depth 20",
    data: labelled(3000, 10, 2000),
    ...classifier(
      () => orebody.randomForest(FOREST),
      "random-forest",
      ({ RandomForestClassifier }) => new RandomForestClassifier(FOREST),
    ),
  },
  {
    name: "svm",
    input: "5,000 x 20, 3 classes, RBF",
    data: labelled(5000, 20, 1000),
    ...classifier(
      () => orebody.svm({ gamma: 0.02 }),
      "libsvm-js",
      (SVM) => new SVM({ gamma: 0.02, cost: 1, quiet: true }),
      "libsvm-js/wasm.js",
    ),
  },
  {
    name: "naive-bayes",
    input: "100,000 x 20, 3 classes, Gaussian",
    data: labelled(100_000, 20, 1000),
    ...classifier(orebody.gaussianNB, "ml-naivebayes", ({ GaussianNB }) => new GaussianNB()),
  },
  {
    name: "dbscan",
    input: "8,000 x 2",
    data: points({ rows: 8000, cols: 2, centres: 20, spread: 15 }),
    ours: ({ rows }) => ({
      run: () => orebody.dbscan({ eps: 0.4, minSamples: 5 }).fit(rows),
      answer: ({ nClusters, labels }) => [nClusters, labels.filter((label) => label < 0).length],
    }),
    peer: npmPeer("@cdxoo/dbscan", async ({ rows }, load) => {
      const { default: dbscan } = await load();
      const distanceFunction = (a, b) => (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2;
      return {
        run: () => dbscan({ dataset: rows, epsilon: 0.4 ** 2, minimumPoints: 5, distanceFunction }),
        answer: ({ clusters }) => [clusters.length, rows.length - new Set(clusters.flat()).size],
      };
    }),
    agree: within(0),
  },
  {
    name: "fp-growth",
    input: "groceries.csv, support 0.005",
    missing: groceries.missing,
    data: (size) => {
      const lines = `${readFileSync(groceries.path, "utf8").trim()}\n`.repeat(size.scale).trim().split("\n");
      return { baskets: lines.map((line) => line.trim().split(",")) };
    },
    ours: ({ baskets }) => ({
      run: () => [...orebody.fpGrowth(baskets, { minSupport: 0.005 })],
      answer: (itemsets) => [itemsets.length, itemsets.reduce((sum, { count }) => sum + count, 0)],
    }),
    peer: npmPeer("node-fpgrowth", async ({ baskets }, load) => {
      const { FPGrowth } = await load();
      return {
        run: () => new FPGrowth(0.005).exec(baskets),
        answer: (itemsets) => [itemsets.length, itemsets.reduce((sum, { support }) => sum + support, 0)],
      };
    }),
    agree: within(0),
  },
  {
    name: "pagerank",
    input: "50,000 nodes, 500,000 skewed edges, on a built graph",
    data: links,
    ours({ nodes, from, to }) {
      const built = orebody.graph({ from, to }, { nodes });
      return { run: () => orebody.pageRank(built, { tol: 1e-10 }), answer: ({ ranks }) => [...ranks.subarray(0, 100)] };
    },
    peer: npmPeer("graphology-metrics", async ({ nodes, from, to }, load) => {
      const { default: Graph } = await load("graphology");
      const { default: pagerank } = await load("graphology-metrics/centrality/pagerank.js");
      const built = new Graph({ type: "directed", multi: true });
      for (const node of nodes) built.addNode(node);
      for (const [edge, source] of from.entries()) built.addEdge(source, to[edge]);
      return {
        run: () => pagerank(built, { tolerance: 1e-10 / nodes.length, getEdgeWeight: null }),
        answer: (ranks) => nodes.slice(0, 100).map((node) => ranks[node]),
      };
    }),
    agree: within(1e-6),
  },
].map((workload) => ({ ...workload, name: `npm/${workload.name}` }));
