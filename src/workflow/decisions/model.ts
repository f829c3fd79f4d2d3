import * as v from "valibot";
import { InputCheck } from "../../data/check.js";
import type { Features } from "../../data/frame.js";
import type { Finding, Fitted } from "../../data/learner.js";
import { Model } from "../../data/model.js";
import type { Schema } from "../../data/schema.js";
import type { Explanation, Figure, Step } from "../../data/working.js";

/** The inner model's methods that a decision offers as they are, unless it has its own or hides one. */
const PASSED_METHODS = ["predict", "predictProba", "decisionFunction", "contributions"] as const;

export type Passed<M, Hidden = never> = Pick<M, Exclude<keyof M & (typeof PASSED_METHODS)[number], Hidden>>;

/** A model with a decision on top. */
export abstract class DecisionModel<
  M extends Fitted = Fitted,
  State extends { readonly inner: M } = { readonly inner: M },
> extends Model<State> {
  constructor(state: State, hidden: readonly string[] = []) {
    super(state);
    for (const name of PASSED_METHODS) {
      const method: unknown = Reflect.get(state.inner, name);
      if (typeof method === "function" && !(name in this) && !hidden.includes(name))
        Object.defineProperty(this, name, { value: method.bind(state.inner) });
    }
  }

  /** The wrapped learner's model, fitted on all the rows. */
  get inner(): M {
    return this.state.inner;
  }

  /** @internal */
  get held(): readonly object[] {
    return [this.inner];
  }

  get schema(): Schema | undefined {
    return this.inner.schema;
  }

  /** What is missing, unseen, out of range or drifting in these rows, compared with the training rows. */
  check(X: Features): Finding[] {
    return new InputCheck(this).add(X).findings;
  }

  /** The inner model's working for each row, and then the decision's step. */
  protected explained(X: Features, predictions: ArrayLike<Figure>, stepOf: (row: number) => Step): Explanation[] {
    const inner = this.inner.explain?.(X);
    return Array.from(predictions, (prediction, row) => ({
      prediction,
      steps: [...(inner?.[row].steps ?? []), stepOf(row)],
    }));
  }
}

export function savedInner(task: "classification" | "regression") {
  const suits = ({ predict, classes }: Fitted) => !!predict && Array.isArray(classes) === (task === "classification");
  return v.custom<Fitted>((model) => model instanceof Model && suits(model as Fitted), `expected a model for ${task}`);
}
