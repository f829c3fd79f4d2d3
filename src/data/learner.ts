import type { ContributionOptions, Contributions } from "./contributions.js";
import type { Features } from "./frame.js";
import type { Label, Labels } from "./labels.js";
import type { Matrix } from "./matrix.js";
import type { Schema } from "./schema.js";
import type { SparseMatrix } from "./sparse.js";
import type { Explanation, Predictor, Step } from "./working.js";

export type LearnerTask = "classification" | "regression" | "clustering" | "detection" | "transform";

/** What a learner can take. Its input is checked against this, and `autoPipeline` supplies the rest. */
export interface Traits {
  /** It takes columns of categories as they are. */
  readonly categories?: boolean;
  /** It takes missing values as they are. */
  readonly gaps?: boolean;
  /** It takes columns of text. */
  readonly text?: boolean;
  /** It takes sparse rows. */
  readonly sparse?: boolean;
  /** It takes `sampleWeight`. */
  readonly weights?: boolean;
  /** It compares columns with each other, as a distance does, so they should share a scale. */
  readonly needsScaling?: boolean;
  /** It reads features as counts, so they must not be centred or negative. */
  readonly needsCounts?: boolean;
  /** Its output is on a common scale, so `autoPipeline` adds no scaler after it. */
  readonly scales?: boolean;
  /** It learns only which columns and categories there are, so one batch can fit it. */
  readonly needsOnlyColumns?: boolean;
  /** It holds rows out inside its fit, so it takes `groups` and `timeOrdered`. */
  readonly innerFolds?: boolean;
  /** The name of an option that was given in the columns' own units, which scaling them would falsify. */
  readonly inOwnUnits?: string;
}

export interface FitOptions {
  /** How much each row counts. */
  readonly sampleWeight?: ArrayLike<number>;
  /** For a learner with inner folds: a group for each row, which they never split. */
  readonly groups?: Labels;
  /** For a learner with inner folds: they test only on later rows, `gap` rows or more after those that they train on. */
  readonly timeOrdered?: boolean | { readonly gap: number };
  /** Called with the share of the work that is done, from 0 to 1. */
  readonly onProgress?: (share: number) => void;
  /** Called with each step of the working. */
  readonly onStep?: (step: Step) => void;
}

/** Options that are ready to fit. Fitting leaves the learner unchanged and returns a model. */
export interface Learner<M = Fitted> {
  /** For a built-in learner, the name of the function that made it. */
  readonly kind: string;
  /** What its model does. */
  readonly task: LearnerTask;
  /** Checked, with the defaults filled in. */
  readonly options: object;
  /** What input it takes. */
  readonly traits: Traits;
  /** Learns from the rows X and, for a classifier or a regressor, from their targets y. */
  fit(X: Features, y?: Labels, options?: FitOptions): M;
  /** Starts a model from a first batch. The model's own `partialFit` returns one that has seen another. */
  partialFit?(X: Features, y?: Labels, options?: FitOptions): M;
  /** For a step whose training rows must not come out as `transform` gives them. Pipelines train the next on `output`. */
  fitTransform?(X: Features, y?: Labels, options?: FitOptions): { model: M; output: Matrix | SparseMatrix };
}

/** A learner whose `fit` asks for the targets that its task needs, and whose model gives labels back with their type. */
export interface LearnerOf<Task extends LearnerTask, M, Options = object> {
  readonly kind: string;
  readonly task: Task;
  readonly options: Options;
  readonly traits: Traits;
  readonly fit: Fit<M>[Task];
}

/** A model with its labels typed, if it is a classifier. */
export type ModelFor<M, L extends Label> = M extends Classifier ? Labelled<M, L> : M;

/** What wraps `Last`, as a pipeline does, and gives models of type M. */
export type Wrapping<Last extends Learner, M, Options> = LearnerTask extends Last["task"]
  ? Learner<M> & { readonly options: Options }
  : LearnerOf<Last["task"], M, Options>;

interface Fit<M> {
  classification: <L extends Label>(X: Features, y: Labels<L>, options?: FitOptions) => Labelled<M, L>;
  regression: <Y extends Labels>(X: Features, y: Y & Quantities<Y>, options?: FitOptions) => M;
  clustering: (X: Features, y?: Labels, options?: FitOptions) => M;
  detection: (X: Features, y?: Labels, options?: FitOptions) => M;
  transform: (X: Features, y?: Labels, options?: FitOptions) => M;
}

/** A classifier of these labels. */
export type Labelled<M, L extends Label> = { readonly classes: readonly L[]; predict(X: Features): L[] } & (M extends {
  partialFit(...batch: never): unknown;
}
  ? { partialFit(X: Features, y: Labels<L>, options?: FitOptions): Labelled<M, L> }
  : unknown) &
  M;

/** A table's column may be of any type, so only targets that cannot be numbers are refused. */
type Quantities<Y extends ArrayLike<unknown>> = [Extract<Y[number], number | bigint>] extends [never]
  ? unknown extends Y[number]
    ? unknown
    : ArrayLike<number>
  : unknown;

/** What `check` found in a column of new rows. */
export interface Finding {
  readonly column: string;
  readonly kind: "missing" | "unseen" | "outOfRange" | "drift";
  /** Of the rows. For drift, those that would have to change for the column to look as it did. */
  readonly share: number;
  readonly message: string;
}

/** What any model may offer. The narrower types below say what each task guarantees. */
export interface Fitted extends Predictor {
  /** The columns that it was trained on. New rows are read as these were. */
  readonly schema?: Schema;
  /** The low and the high end of a range for each row's target. */
  predictInterval?(X: Features): Matrix;
  /** What is missing, unseen, out of range or drifting in these rows, compared with the training rows. */
  check?(X: Features): Finding[];
  /** For each row, the steps that lead to its prediction. */
  explain?(X: Features): Explanation[];
  /** How much each column raised or lowered each row's output. */
  contributions?(X: Features, options?: ContributionOptions): Contributions;
  /** A new model that has also seen this batch. */
  partialFit?(X: Features, y?: Labels, options?: FitOptions): Fitted;
}

/** A model that predicts a class. */
export interface Classifier<L extends Label = Label> extends Fitted {
  /** The labels, sorted. */
  readonly classes: readonly L[];
  /** Each row's class. */
  predict(X: Features): L[];
}

/** A model that predicts a number. */
export interface Regressor extends Fitted {
  /** Each row's predicted number. */
  predict(X: Features): Float64Array;
}

/** A model that turns features into other features. */
export interface Transformer extends Fitted {
  transform(X: Features): Matrix | SparseMatrix;
}

/** Marks learners among other options, such as AdaBoost's `estimator` or a pipeline's steps. */
export function isLearner(value: unknown): value is Learner {
  return typeof value === "object" && value !== null && "kind" in value && typeof (value as Learner).fit === "function";
}
