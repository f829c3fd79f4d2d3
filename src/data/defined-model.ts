/** The model of a learner whose definition gives plain data and the functions that answer from it. */
import type * as v from "valibot";
import { type Detector, decisionsOf, verdictsOf } from "./detector.js";
import { OptionError, quote } from "./errors.js";
import type { Features } from "./frame.js";
import { predictionRows, type Rows } from "./input.js";
import { decodeLabels, type Label } from "./labels.js";
import type { LearnerTask, Traits } from "./learner.js";
import type { Matrix } from "./matrix.js";
import { bestClasses, FeatureModel } from "./model.js";
import type { Schema } from "./schema.js";
import type { Explanation } from "./working.js";

/** What `fit` returned, with the columns and, for a classifier, the classes. */
export type State<Learnt = object> = Learnt & { readonly schema: Schema; readonly classes?: readonly Label[] };

/** Each gets rows with the training columns, in their order and with their category codes. */
export interface ModelMethods<Learnt = object, X extends Rows = Rows> {
  /** For each row: a position in `classes`, a quantity or a cluster. A classifier may give `predictProba` instead. */
  predict?(state: State<Learnt>, X: X): ArrayLike<number>;
  predictProba?(state: State<Learnt>, X: X): Matrix;
  decisionFunction?(state: State<Learnt>, X: X): Float64Array | Matrix;
  /** A detector gives only this, lower for a more unusual row. Its `fit` returns the `offset` below which lie outliers. */
  scoreSamples?(state: State<Learnt>, X: X): ArrayLike<number>;
  transform?(state: State<Learnt>, X: X): Matrix;
  explain?(state: State<Learnt>, X: X): Explanation[];
  /** Checks what `fit` returned when a saved model is opened. Without it, only the checksum does. */
  saved?(): v.GenericSchema;
}

const METHODS = ["predictProba", "decisionFunction", "transform", "explain"] as const;

interface Predictions {
  classification: { readonly classes: readonly Label[]; predict(X: Features): Label[] };
  regression: { predict(X: Features): Float64Array };
  clustering: { predict(X: Features): Int32Array };
  detection: Pick<Detector, "offset" | "scoreSamples" | "decisionFunction" | "predict">;
  transform: unknown;
}

export type ModelOfMethods<Task extends LearnerTask, Learnt, Methods> = FeatureModel<State<Learnt>> &
  Predictions[Task] & {
    [Name in keyof Methods & (typeof METHODS)[number]]: (X: Features) => ReturnType<Required<ModelMethods>[Name]>;
  };

interface Answering {
  readonly kind: string;
  readonly task: LearnerTask;
  readonly traits?: Traits | ((options: never) => Traits);
  readonly model?: ModelMethods;
}

/** If the traits depend on the options, those are in the state too. */
export class DefinedModel extends FeatureModel<State> {
  readonly kind: string;
  declare readonly classes?: readonly Label[];

  constructor({ kind, task, model = {}, traits }: Answering, state: State) {
    super(state);
    this.kind = kind;
    const consumer = {
      kind,
      traits: typeof traits === "function" ? traits(Reflect.get(state, "options") as never) : { ...traits },
    };
    const offer = (name: string, answer: (rows: Rows) => unknown) =>
      Object.defineProperty(this, name, { value: (X: Features) => answer(predictionRows(X, state.schema, consumer)) });
    for (const name of METHODS) if (model[name]) offer(name, (rows) => model[name]?.(state, rows));
    const { classes } = state;
    const { predict, predictProba, scoreSamples } = model;
    if (task === "detection") {
      const offset = Reflect.get(state, "offset") as number;
      if (!scoreSamples || !Number.isFinite(offset)) {
        const needs = "its model needs scoreSamples, and its fit must return a finite offset";
        throw new OptionError(`${quote(kind)} is a detector, so ${needs}.`);
      }
      Object.defineProperty(this, "offset", { value: offset });
      offer("scoreSamples", (rows) => Float64Array.from(scoreSamples(state, rows)));
      if (!model.decisionFunction) offer("decisionFunction", (rows) => decisionsOf(scoreSamples(state, rows), offset));
      offer("predict", (rows) => verdictsOf(scoreSamples(state, rows), offset));
      return;
    }
    if (classes) Object.defineProperty(this, "classes", { value: classes });
    if (classes && predict) offer("predict", (rows) => decodeLabels(classes, predict(state, rows)));
    else if (classes && predictProba) offer("predict", (rows) => bestClasses(classes, predictProba(state, rows)));
    else if (predict)
      offer("predict", (rows) => (task === "clustering" ? Int32Array : Float64Array).from(predict(state, rows)));
  }
}
