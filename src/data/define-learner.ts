/**
 * One definition of a learner. It states the options, the traits and the fit; checking the options, converting the
 * input, freezing, searching and saving are then the same for all.
 */

import * as v from "valibot";
import type { Abilities } from "./abilities.js";
import { DefinedModel, type ModelMethods, type ModelOfMethods } from "./defined-model.js";
import { fitError } from "./exhaustion.js";
import type { Features, Frame } from "./frame.js";
import {
  type Consumer,
  type Rows,
  refuseOptionsAsY,
  trainingLabels,
  trainingRows,
  trainingTargets,
  trainingWeights,
} from "./input.js";
import type { EncodedLabels, Label, Labels } from "./labels.js";
import type { FitOptions, Learner, LearnerOf, LearnerTask, Traits } from "./learner.js";
import { type Entries, type Given, type Parsed, parseOptions } from "./options.js";
import { profiled } from "./profiling.js";
import { layoutOf, type RowLayout } from "./row-layout.js";
import { Trace } from "./trace.js";

/** What `fit` is given, checked and converted. It may share the caller's memory: never write to it or keep it. */
export type Training<Task extends LearnerTask = LearnerTask, X extends Rows = Rows> = {
  readonly X: X;
  /** Absent if every row counts alike. */
  readonly weights?: Float64Array;
  readonly trace: Trace;
  /** For a learner with the trait `innerFolds`: what the rows that it holds out must respect. */
  readonly layout?: RowLayout;
  /** The targets as the user gave them. */
  readonly y?: Labels;
} & (Task extends "classification"
  ? EncodedLabels
  : Task extends "regression"
    ? { readonly targets: Float64Array }
    : unknown);

type RowsFor<T extends Traits> = "sparse" extends keyof T ? Rows : Frame;
type PerOptions<Options, Value> = Value | ((options: Options) => Value);

/** Finer points of how the input is let in. */
export interface Door extends Omit<Consumer, "kind" | "traits"> {
  /** Changes the features first, as by reading numbers as categories. */
  readonly read?: (X: Features) => Features;
}

/** What `defineLearner` takes. */
export interface Definition<
  Task extends LearnerTask = LearnerTask,
  E extends Entries = Entries,
  Options = Parsed<E>,
  T extends Traits = Traits,
  Learnt = object,
> extends Abilities {
  /** The name of the public function, which saved models and messages use. */
  readonly kind: string;
  readonly task: Task;
  /** The idea, in a sentence. */
  readonly summary: string;
  /** Each is made by `option`. It is a function so that importing a learner costs nothing. */
  readonly options?: () => E;
  /** Checks the options against each other, and fills in those that depend on others. */
  settle?(options: Parsed<E>): Options;
  readonly traits?: PerOptions<NoInfer<Options>, T>;
  /** How the input is checked and converted, where the traits do not say enough. */
  readonly door?: PerOptions<NoInfer<Options>, Door>;
  fit(training: Training<Task, RowsFor<T>>, options: NoInfer<Options>): Learnt;
  /** Starts a model from a first batch; the model's own `partialFit` goes on. True if `fit` does that. */
  readonly partialFit?: true | ((training: Training<Task, RowsFor<T>>, options: Options) => Learnt);
  /** For a step whose training rows must not come out as `transform` gives them. */
  fitTransform?(
    training: Training<Task, RowsFor<T>>,
    options: NoInfer<Options>,
  ): ReturnType<Required<Learner>["fitTransform"]>;
}

/** A definition whose `fit` returns plain data, from which `model` answers. The model and its saving come free. */
export interface WithMethods<Learnt, X extends Rows, Methods> {
  readonly model: Methods & ModelMethods<Learnt, X>;
}

export type AnyDefinition = Definition & Partial<WithMethods<object, Rows, unknown>>;

/** The public function: options in, learner out. */
export interface LearnerFunction<E extends Entries = Entries, L = Learner> {
  (options?: Given<E>): L;
  readonly definition: AnyDefinition;
}

type Defined<Task extends LearnerTask, Options, M, InBatches> = LearnerOf<Task, M, Options> &
  (unknown extends InBatches ? unknown : { readonly partialFit: LearnerOf<Task, M, Options>["fit"] });

export function defineLearner<
  Task extends LearnerTask,
  E extends Entries = Record<never, never>,
  Options = Parsed<E>,
  T extends Traits = Record<never, never>,
  Learnt extends object = object,
  Methods = unknown,
  InBatches = unknown,
>(
  definition: Definition<Task, E, Options, T, Learnt> &
    Partial<WithMethods<NoInfer<Learnt>, RowsFor<T>, Methods>> & { readonly partialFit?: InBatches },
): LearnerFunction<
  E,
  Defined<Task, Options, unknown extends Methods ? Learnt : ModelOfMethods<Task, Learnt, Methods>, InBatches>
>;
export function defineLearner(given: object): LearnerFunction {
  return learnerFunction(given as AnyDefinition, true);
}

/** Makes a learner of your own from its options and its `fit`. It stays on the calling thread. */
export const defineOwnLearner = ((given: AnyDefinition) => learnerFunction(given, false)) as typeof defineLearner;

function learnerFunction(definition: AnyDefinition, isBuiltIn: boolean): LearnerFunction {
  const { kind, task, model, partialFit, fitTransform } = definition;
  const make = (given?: object): Learner => {
    const parsed = parseOptions(kind, v.strictObject(definition.options?.() ?? {}), given);
    const options = definition.settle?.(parsed) ?? parsed;
    const per = <Value extends object>(value: PerOptions<typeof options, Value> | undefined) =>
      (typeof value === "function" ? value(options) : { ...value }) as Value;
    const { read, ...door } = per(definition.door);
    const consumer = { ...door, kind, traits: per(definition.traits) };
    const throughDoor =
      <Result>(method: (training: Training, settled: typeof options) => Result) =>
      (X: Features, y?: Labels, fitOptions?: FitOptions) =>
        method(trainingOf(task, consumer, read ? read(X) : X, y, fitOptions), options);
    const fit = throughDoor((training) => {
      const learnt = definition.fit(training, options);
      if (!model) return learnt;
      const classes = "classes" in training ? { classes: training.classes as Label[] } : {};
      const deciding = typeof definition.traits === "function" && { options };
      return new DefinedModel(definition, { ...learnt, ...deciding, schema: training.X.schema, ...classes });
    });
    const abilities = {
      ...(partialFit && { partialFit: partialFit === true ? fit : throughDoor(partialFit) }),
      ...(fitTransform && { fitTransform: throughDoor(fitTransform) }),
    };
    return learner({ kind, task, options, traits: consumer.traits, fit, ...abilities }, { make: made, isBuiltIn });
  };
  const made: LearnerFunction = Object.defineProperty(Object.assign(make, { definition }), "name", { value: kind });
  return made;
}

function trainingOf(
  task: LearnerTask,
  consumer: Consumer,
  features: Features,
  y?: Labels,
  options?: FitOptions,
): Training {
  const X = trainingRows(features, consumer);
  const labels = task === "classification" && trainingLabels(y as Labels, X.rows);
  const targets = task === "regression" && { targets: trainingTargets(y as Labels, X.rows) };
  refuseOptionsAsY(y);
  return {
    X,
    y,
    ...labels,
    ...targets,
    weights: trainingWeights(options, X.rows, consumer),
    trace: new Trace(options),
    layout: layoutOf(features, options),
  };
}

/** How a learner was made. */
interface Origin {
  readonly make?: LearnerFunction;
  readonly isBuiltIn: boolean;
}

const origins = new WeakMap<object, Origin>();

/** Only a built-in learner can be rebuilt elsewhere from its kind; a copy with another `fit` is the user's own. */
export function isBuiltIn(value: object): boolean {
  return origins.get(value)?.isBuiltIn ?? false;
}

/** The function that made a learner, with its definition, if `defineLearner` made that. */
export function makerOf(value: object): LearnerFunction | undefined {
  return origins.get(value)?.make;
}

/** Freezes a learner, keeping the exact type of its `fit`, and makes it profile its rows and report running out of room. */
export function learner<const L extends Learner<unknown>>(definition: L, origin: Origin = { isBuiltIn: true }): L {
  const { kind, options, fit, partialFit } = definition;
  const guarded =
    (method: typeof fit): typeof fit =>
    (...given) => {
      try {
        return profiled(given[0], () => method.apply(definition, given));
      } catch (error) {
        throw fitError(error, kind, options);
      }
    };
  Object.assign(definition, { fit: guarded(fit) }, partialFit && { partialFit: guarded(partialFit) });
  origins.set(definition, origin);
  Object.freeze(definition.options);
  Object.freeze(definition.traits);
  return Object.freeze(definition);
}
