// The plain versions that need no target.
import * as orebody from "orebody";
import { baskets, links, points, randomFrom } from "./inputs.js";

const byRow = (title, { names }, plain, library) => ({ title, heading: "row", names, plain, library });

/** Both versions start from these: different rows, evenly spaced through the file. */
function startOf({ rows }, count) {
  const distinct = [...new Map(rows.map((row) => [String(row), row])).values()];
  if (!Number.isInteger(count) || count < 1 || count > distinct.length) {
    throw new orebody.OptionError(`The number of clusters must be a whole number from 1 to ${distinct.length}.`);
  }
  return Array.from({ length: count }, (_, at) => distinct[Math.floor((at * distinct.length) / count)]);
}

/** `name` is what the plain version exports, and `mine` is the library's. */
const miner = (name, mine) => ({
  read: baskets,
  options: { minSupport: 0.1 },
  run(plain, input, options) {
    const countsOf = (found) => new Map(Array.from(found, ({ items, count }) => [items.toSorted().join(", "), count]));
    const library = countsOf(mine(input.baskets, options));
    const own = countsOf(plain[name](input.baskets, options.minSupport));
    const names = [...new Set([...library.keys(), ...own.keys()])];
    const inOrder = (counts) => names.map((items) => counts.get(items));
    return {
      title: "Frequent itemsets' counts",
      heading: "items",
      names,
      plain: inOrder(own),
      library: inOrder(library),
    };
  },
});

export const unsupervised = {
  apriori: miner("apriori", orebody.apriori),
  "fp-growth": miner("fpGrowth", orebody.fpGrowth),
  dbscan: {
    read: points("scaled"),
    options: { eps: "auto", minSamples: 5 },
    run({ dbscan }, input, options) {
      const { eps, labels } = orebody.dbscan(options).fit(input.rows);
      const title = `Clusters, with eps ${eps.toPrecision(4)}; -1 is noise`;
      return byRow(title, input, dbscan(input.rows, eps, options.minSamples).labels, labels);
    },
  },
  em: {
    read: points("measurements"),
    options: { nComponents: 2, maxIter: 5 },
    run({ em }, input, { nComponents, maxIter }) {
      const { rows, X } = input;
      const meansInit = startOf(input, nComponents);
      const weightsInit = meansInit.map(() => 1 / nComponents);
      const start = { meansInit, weightsInit, covariancesInit: 1 };
      const { means } = orebody.gaussianMixture({ ...start, maxIter, tol: 0, flagVariance: 0 }).fit(rows);
      const covariance = X.names.map((_, i) => X.names.map((_, j) => Number(i === j)));
      const { components } = em(
        rows,
        meansInit.map((mean) => ({ weight: 1 / nComponents, mean, covariance })),
        maxIter,
      );
      const plain = components.flatMap(({ mean }) => mean);
      if (plain.some(Number.isNaN)) {
        input.note("A covariance has collapsed onto rows that share a value. Only the library keeps a floor under it.");
      }
      const names = meansInit.flatMap((_, component) => X.names.map((name) => `${component}: ${name}`));
      return { title: "The components' means", heading: "component and column", names, plain, library: means.data };
    },
  },
  hierarchical: {
    read: points("scaled"),
    options: { linkage: "ward" },
    differs: "where two merges tie, each may take another first.",
    run({ agglomerate }, { rows }, options) {
      const library = orebody.agglomerativeClustering(options).fit(rows).distances.toReversed();
      const plain = agglomerate(rows, options.linkage).map(({ height }) => height);
      const names = Array.from(library, (_, at) => at + 1);
      return {
        title: "The merges' heights, last first",
        heading: "clusters left",
        names,
        plain: plain.reverse(),
        library,
      };
    },
  },
  "isolation-forest": {
    read: points("scaled"),
    options: { nEstimators: 100 },
    differs: "each draws its own random cuts, so scores within 0.05 are taken to agree.",
    run({ isolationForest }, input, { nEstimators }) {
      const { rows, seed } = input;
      const library = orebody.isolationForest({ nEstimators, seed }).fit(rows).scoreSamples(rows);
      const plain = rows.map(isolationForest(rows, nEstimators, undefined, randomFrom(seed)));
      const answers = byRow(
        "Outlier scores",
        input,
        plain,
        library.map((score) => -score),
      );
      return { ...answers, within: 0.05 };
    },
  },
  "k-means": {
    read: points("scaled"),
    options: { nClusters: 3, maxIter: 300 },
    run({ kMeans }, input, { nClusters, maxIter }) {
      const init = startOf(input, nClusters);
      const library = orebody.kMeans({ init, maxIter, tol: 0 }).fit(input.rows);
      const plain = kMeans(input.rows, init, maxIter);
      const title = `Clusters, with inertia ${plain.inertia.toFixed(3)} from scratch and ${library.inertia.toFixed(3)} by the library`;
      return byRow(title, input, plain.labels, library.labels);
    },
  },
  "k-medoids": {
    read: points("scaled"),
    options: { nClusters: 3 },
    differs: "the library takes the first swap that helps, and the plain version the best, so they may end apart.",
    run({ pam }, input, { nClusters }) {
      const library = orebody.kMedoids({ nClusters, nInit: 1 }).fit(input.rows);
      const plain = pam(input.rows, nClusters);
      const title = `Medoids' rows, with total distance ${plain.cost.toFixed(3)} from scratch and ${library.inertia.toFixed(3)} by the library`;
      const rowsOf = (medoids) => Array.from(medoids, (at) => input.names[at]).sort((a, b) => a - b);
      const names = [...plain.medoids.keys()];
      return { title, heading: "cluster", names, plain: rowsOf(plain.medoids), library: rowsOf(library.medoidIndices) };
    },
  },
  "local-outlier-factor": {
    read: points("scaled"),
    options: { nNeighbors: 5 },
    run({ localOutlierFactor }, input, options) {
      const library = orebody.localOutlierFactor(options).fit(input.rows).negativeOutlierFactor;
      const plain = localOutlierFactor(input.rows, Math.min(options.nNeighbors, input.rows.length - 1)).factors;
      return byRow(
        "Local outlier factors",
        input,
        plain,
        library.map((factor) => -factor),
      );
    },
  },
  pagerank: {
    read: links,
    options: { damping: 0.85 },
    run({ pageRank }, { graph }, options) {
      const { nodes, ranks } = orebody.pageRank(graph, options);
      const places = new Map(nodes.map((node, at) => [node, at]));
      const edges = Array.from(graph.edges(), ([from, to, weight]) => [places.get(from), places.get(to), weight]);
      return {
        title: "Ranks",
        heading: "node",
        names: nodes,
        plain: pageRank(nodes.length, edges, options),
        library: ranks,
      };
    },
  },
  pca: {
    read: points("scaled"),
    run({ pca }, { rows }) {
      const library = orebody.pca().fit(rows).explainedVariance;
      const names = Array.from(library, (_, at) => at + 1);
      return { title: "The components' variances", heading: "component", names, plain: pca(rows).variances, library };
    },
  },
};
