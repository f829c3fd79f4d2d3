import {
  cart,
  crossValidate,
  f1Score,
  gaussianNB,
  gridSearch,
  knn,
  permutationImportance,
  pipeline,
  randomForest,
  rocAucScore,
  standardScaler,
  svm,
  toFrame,
} from "orebody";
import { readTable } from "orebody/node";
import { classification, generator, publicFile } from "../support/data.js";
import { python } from "../support/peers.js";
import { noWorseBy, within } from "../support/workloads.js";

const LEARNERS = {
  cart: () => cart(),
  forest: () => randomForest({ nEstimators: 20 }),
  gaussianNB: () => gaussianNB(),
  knn: () => pipeline(standardScaler(), knn()),
  svm: () => pipeline(standardScaler(), svm()),
};

/** The peer's defaults, so that both sides make the same fits on the same folds. */
const SAME_FOLDS = { shuffle: false };

const peer = (name) => python("scikit-learn, the faster of 1 and 2 jobs", `validation_peer.${name}`);
const generated = (rows, cols) => (size) => classification(size.of({ rows, cols, classes: 3 }));

const spambase = publicFile("tables/spambase.data");
async function readSpambase() {
  const table = await readTable(spambase.path);
  const target = table.names.at(-1);
  const { rows, cols, data } = toFrame(table.drop(target));
  return { X: { rows, cols, data }, y: table.column(target) };
}

function folds(name, input, learner, problem, rest) {
  return {
    name: `validation/${name}`,
    input: `5 folds of ${input}`,
    data: async (size) => ({ learner, ...(await problem(size)) }),
    ours: ({ X, y }) => ({
      run: () => crossValidate(LEARNERS[learner](), X, y, SAME_FOLDS),
      answer: ({ mean }) => mean,
    }),
    peer: peer("cross_validate"),
    agree: noWorseBy(0.02),
    ...rest,
  };
}

function search(name, input, learner, grid, problem) {
  const options = { ...SAME_FOLDS, testSize: 0 };
  return {
    name: `validation/${name}`,
    input: `Grid search, ${input}`,
    data: (size) => ({ learner, grid, ...problem(size) }),
    ours: ({ X, y }) => ({
      run: () => gridSearch(LEARNERS[learner](), grid, X, y, options),
      answer: ({ bestScore }) => bestScore,
    }),
    peer: peer("grid_search"),
    agree: noWorseBy(0.02),
  };
}

function predictions(size, classes) {
  const { below, normal } = generator(1);
  const truth = Int32Array.from({ length: size.rows(1_000_000) }, () => below(classes));
  const scores = Float64Array.from(truth, (label) => label + normal());
  return { truth, scores, guesses: truth.map((label) => (below(4) > 0 ? label : below(classes))) };
}

function score(name, input, classes, given, ours) {
  const data = (size) => {
    const all = predictions(size, classes);
    return { truth: all.truth, [given]: all[given] };
  };
  return {
    name: `validation/${name.replace("_", "-")}`,
    input,
    data,
    ours: (columns) => ({ run: () => ours(columns.truth, columns[given]), answer: Number }),
    peer: python("scikit-learn", `validation_peer.${name}`),
    agree: within(1e-9),
  };
}

export default [
  folds("tree", "CART, 10,000 x 20", "cart", generated(10_000, 20)),
  folds("small", "CART, 150 x 4", "cart", generated(150, 4)),
  folds("naive-bayes", "Gaussian naive Bayes, 200,000 x 20", "gaussianNB", generated(200_000, 20)),
  folds("forest", "20 trees on spambase", "forest", readSpambase, { missing: spambase.missing }),
  folds("knn", "scaling and kNN on spambase", "knn", readSpambase, { missing: spambase.missing }),
  search(
    "grid-svm",
    "9 scaled SVMs, 1,000 x 20",
    "svm",
    { C: [0.1, 1, 10], gamma: [0.01, 0.03, 0.1] },
    generated(1000, 20),
  ),
  search(
    "grid-tree",
    "12 trees, 2,000 x 20",
    "cart",
    { maxDepth: [2, 4, 8, 16], minSamplesLeaf: [1, 5, 20] },
    generated(2000, 20),
  ),
  {
    name: "validation/importance",
    input: "Permutation importance of a tree, 20,000 x 20",
    data: (size) => ({ learner: "cart", ...generated(20_000, 20)(size) }),
    ours({ X, y }) {
      const model = cart().fit(X, y);
      return {
        run: () => permutationImportance(model, X, y),
        answer: ({ importancesMean }) => importancesMean.reduce((a, b) => a + b),
      };
    },
    peer: peer("importance"),
    agree: within(0.05),
  },
  score("roc_auc", "ROC AUC of 1,000,000 rows", 2, "scores", rocAucScore),
  score("f1_macro", "Macro F1 of 1,000,000 rows, 10 classes", 10, "guesses", (truth, guesses) =>
    f1Score(truth, guesses, { average: "macro" }),
  ),
];
