/** The algorithms by the names that people call them, whatever the task. */
import { OptionError, quote } from "../../data/errors.js";
import type { Learner, LearnerTask } from "../../data/learner.js";
import { say, setting } from "../../data/message.js";
import { buildLearner } from "../catalogue.js";
import type { Grid } from "../validation/search-space.js";
import { lastLearner, withParams } from "../validation/with-params.js";

/** An algorithm's options. */
export type Settings = Readonly<Record<string, unknown>>;

/** The entries that are set. */
export function defined(settings: object): Settings {
  return Object.fromEntries(Object.entries(settings).filter(([, value]) => value !== undefined));
}

/** The kind of learner for each task that it can do. */
interface Algorithm extends Partial<Record<LearnerTask, string>> {
  /** What `tune` tries unless it is told. */
  readonly grid?: Grid;
  /** `compare` includes it, up to this many rows. */
  readonly comparedUpTo?: number;
}

const ALWAYS = Infinity;
const ALPHAS = { alpha: [0.01, 0.1, 0.3, 1, 3] };

export const ALGORITHMS: ReadonlyMap<string, Algorithm> = new Map<string, Algorithm>([
  [
    "cart",
    {
      classification: "cart",
      regression: "cartRegressor",
      comparedUpTo: ALWAYS,
      grid: { maxDepth: [2, 3, 4, 6, 8, 12, null], minSamplesLeaf: [1, 5, 20] },
    },
  ],
  [
    "c45",
    {
      classification: "c45",
      comparedUpTo: ALWAYS,
      grid: { confidence: [0.01, 0.05, 0.1, 0.25, 0.5], minSamplesLeaf: [2, 5, 20] },
    },
  ],
  [
    "random-forest",
    {
      classification: "randomForest",
      regression: "randomForestRegressor",
      comparedUpTo: ALWAYS,
      grid: { maxFeatures: ["sqrt", 0.5], minSamplesLeaf: [1, 3, 10] },
    },
  ],
  [
    "adaboost",
    {
      classification: "adaBoost",
      comparedUpTo: ALWAYS,
      grid: { nEstimators: [50, 200], learningRate: [0.3, 1], "estimator.maxDepth": [1, 3] },
    },
  ],
  // Their time grows with the square of the rows.
  [
    "svm",
    {
      classification: "svm",
      regression: "svmRegressor",
      comparedUpTo: 50_000,
      grid: { C: [0.1, 0.3, 1, 3, 10, 30, 100] },
    },
  ],
  [
    "knn",
    {
      classification: "knn",
      regression: "knnRegressor",
      comparedUpTo: 200_000,
      grid: { nNeighbors: [1, 3, 5, 9, 15, 25], weights: ["uniform", "distance"] },
    },
  ],
  ["linear-svm", { classification: "linearSvm", comparedUpTo: ALWAYS, grid: { C: [0.001, 0.01, 0.1, 1, 10] } }],
  ["naive-bayes", { classification: "naiveBayes", comparedUpTo: ALWAYS, grid: ALPHAS }],
  ["gaussian-nb", { classification: "gaussianNB", grid: { varSmoothing: [1e-9, 1e-6, 1e-3, 0.1] } }],
  ["multinomial-nb", { classification: "multinomialNB", grid: ALPHAS }],
  ["bernoulli-nb", { classification: "bernoulliNB", grid: ALPHAS }],
  ["categorical-nb", { classification: "categoricalNB", grid: ALPHAS }],
  ["baseline", { classification: "baselineClassifier", regression: "baselineRegressor", comparedUpTo: ALWAYS }],
  ["k-means", { clustering: "kMeans" }],
  ["mini-batch-k-means", { clustering: "miniBatchKMeans" }],
  ["em", { clustering: "gaussianMixture" }],
  ["dbscan", { clustering: "dbscan" }],
  ["pca", { transform: "pca" }],
  ["incremental-pca", { transform: "incrementalPca" }],
  ["standard-scaler", { transform: "standardScaler" }],
  ["min-max-scaler", { transform: "minMaxScaler" }],
]);

export function algorithmNames(task: LearnerTask): string[] {
  return [...ALGORITHMS].flatMap(([name, algorithm]) => (algorithm[task] ? [name] : []));
}

/** Letter case and punctuation do not matter, so C4.5 and kMeans are found. */
export function isSameName(known: string, given: string): boolean {
  const plain = (name: string) => name.toLowerCase().replace(/[^a-z0-9]/g, "");
  return plain(known) === plain(given);
}

/** The name as the table has it. */
export function algorithmName(given: string, task: LearnerTask): string {
  const [name, algorithm] = [...ALGORITHMS].find(([known]) => isSameName(known, given)) ?? [];
  if (name && algorithm?.[task]) return name;
  const hint =
    algorithm?.classification && task === "regression"
      ? say` If the target holds classes, add ${setting("task", "classification")}.`
      : "";
  const problem = name
    ? `${name} does not do ${task === "transform" ? "reduction" : task}`
    : `There is no algorithm ${quote(given)}`;
  throw new OptionError(say`${problem}. Choose from ${algorithmNames(task).join(", ")}.${hint}`, "algorithm");
}

const INNER = "estimator.";

/** An option that is undefined has its default. For AdaBoost, `estimator` is a name and `estimator.x` its option. */
export function learnerNamed(name: string, task: LearnerTask, settings: Settings = {}, seed?: number): Learner {
  const kind = ALGORITHMS.get(name)?.[task] ?? name;
  const own = Object.fromEntries(
    Object.entries(settings).filter(([key]) => name !== "adaboost" || !key.startsWith(INNER)),
  );
  const inner = Object.entries(settings).flatMap(([key, value]) =>
    Object.hasOwn(own, key) ? [] : [[key.slice(INNER.length), value]],
  );
  if (name === "adaboost" && (typeof own.estimator === "string" || inner.length > 0)) {
    own.estimator = estimatorFor(own.estimator, Object.fromEntries(inner), seed);
  }
  const takesSeed = seed !== undefined && "seed" in buildLearner(kind, own).options;
  return buildLearner(kind, takesSeed ? { seed, ...own } : own);
}

/** AdaBoost's member, by its name. CART is a stump unless it is told otherwise. */
export function estimatorFor(given: unknown, settings: Settings, seed?: number): Learner {
  const name = algorithmName(String(given ?? "cart"), "classification");
  return learnerNamed(name, "classification", { ...(name === "cart" && { maxDepth: 1 }), ...settings }, seed);
}

export function takesOption(name: string, task: LearnerTask, option: string, value: unknown): boolean {
  try {
    return Boolean(learnerNamed(name, task, { [option]: value }));
  } catch (error) {
    if (error instanceof OptionError && error.message.includes("has no option")) return false;
    throw error;
  }
}

/** Without the options that are fixed. */
export function defaultGrid(name: string, fixed: Settings): Grid {
  const entries = Object.entries(ALGORITHMS.get(name)?.grid ?? {});
  return Object.fromEntries(entries.filter(([option]) => !(option in fixed || option.split(".")[0] in fixed)));
}

/** An SVM that is to be saved also learns probabilities, which would only slow its cross-validation. */
export function forSaving(learner: Learner, given: Settings): Learner {
  const isSvm = ["svm", "linearSvm"].includes(lastLearner(learner).kind);
  return isSvm && !("probability" in given) ? withParams(learner, { probability: true }) : learner;
}
