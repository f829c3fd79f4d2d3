// Whole commands, process start included, beside a script that does the same with pandas and scikit-learn.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { publicFile } from "../support/data.js";
import { script, temporaryFolder } from "../support/peers.js";
import { noWorseBy, within } from "../support/workloads.js";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const orebody = (...args) =>
  JSON.parse(
    execFileSync(process.execPath, [CLI, ...args, "--json"], {
      stdio: ["ignore", "pipe", "ignore"],
      maxBuffer: 2 ** 30,
    }),
  );

function workload(name, input, file, { args, answer, agree = noWorseBy(0.03), target = 2, before }) {
  const { path, missing } = publicFile(file);
  const ours = () => {
    const model = join(temporaryFolder(), "model.json");
    if (before) orebody(...before(path, model));
    return { run: () => orebody(...args(path, model)), answer };
  };
  const peer = script(name === "rank" ? "igraph script" : "pandas and scikit-learn script", `command_peer.py`, name);
  const apart = name !== "tree"; // One command stands for them all in the mean.
  return { name: `command/${name}`, input, target, apart, missing, data: () => ({ path }), ours, peer, agree };
}

const cvMean = ({ cv }) => cv.mean;
const [WINE, ADULT] = ["tables/winequality-red.csv", "tables/adult.data"];

const comparing = (name, input, file, flags = []) =>
  workload(name, input, file, {
    args: (path) => ["compare", path, ...flags],
    answer: ({ results }) => results[0].mean,
    target: 5,
  });

export default [
  workload("tree", "5-fold tree on winequality-red.csv, unpruned like the peer's", WINE, {
    args: (path) => ["train", path, "--set", "ccpAlpha=0"],
    answer: cvMean,
    target: 5,
  }),
  workload(
    "pruned-tree",
    "5-fold tree on winequality-red.csv with the default pruning, which the peer does not do",
    WINE,
    {
      args: (path) => ["train", path],
      answer: cvMean,
      agree: noWorseBy(0.06),
    },
  ),
  workload("describe", "adult.data", ADULT, {
    args: (path) => ["describe", path],
    answer: ({ rows }) => rows,
    agree: within(0),
  }),
  workload("train-adult", "5-fold tree on adult.data, which the peer does not prune", ADULT, {
    args: (path) => ["train", path],
    answer: cvMean,
  }),
  workload("train-text", "5-fold linear SVM on the words of SMSSpamCollection", "tables/SMSSpamCollection", {
    args: (path) => ["train", path, "--target", "1"],
    answer: cvMean,
  }),
  comparing("compare", "winequality-red.csv, 9 algorithms (ours runs 11)", WINE),
  comparing("compare-adult", "adult.data, 9 algorithms (ours runs 11)", ADULT),
  comparing("compare-housing", "California housing, 9 algorithms (ours runs 10)", "tables/california-housing.csv", [
    "--target",
    "median_house_value",
  ]),
  workload("tune", "winequality-red.csv, kNN, 12 candidates", WINE, {
    args: (path) => ["tune", path, "--algorithm", "knn"],
    answer: ({ bestScore }) => bestScore,
  }),
  workload("predict", "magic04.data through a saved tree", "tables/magic04.data", {
    before: (path, model) => ["train", path, "--cv", "0", "--set", "maxDepth=8", "--out", model],
    args: (path, model) => ["predict", model, path],
    answer: ({ score }) => score.score,
  }),
  workload("cluster", "letter-recognition.data, k = 26", "tables/letter-recognition.data", {
    args: (path) => ["cluster", path, "--ignore", "1", "--set", "nClusters=26"],
    answer: ({ inertia }) => inertia,
    agree: within(0.02),
  }),
  workload("reduce", "spambase.data", "tables/spambase.data", {
    args: (path) => ["reduce", path, "--target", "58"],
    answer: ({ nComponents }) => nComponents,
    agree: within(0),
  }),
  workload("outliers", "magic04.data, by isolation forest", "tables/magic04.data", {
    args: (path) => ["outliers", path, "--ignore", "11"],
    answer: ({ top }) => Math.abs(top[0].score),
    agree: within(0.1),
  }),
  workload("rules", "groceries.csv, support 0.005, beside mlxtend", "baskets/groceries.csv", {
    args: (path) => ["rules", path, "--min-support", "0.005", "--min-confidence", "0.5"],
    answer: ({ rules }) => rules.length,
    agree: within(0),
  }),
  workload("rank", "Wiki-Vote.txt", "graphs/Wiki-Vote.txt", {
    args: (path) => ["rank", path],
    answer: ({ top }) => top[0].rank,
    agree: within(1e-6),
  }),
];
