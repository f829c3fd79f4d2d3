import type { Features } from "../../data/frame.js";
import type { Label } from "../../data/labels.js";
import type { Regressor } from "../../data/learner.js";
import { TreeClassifier, TreeModel } from "../trees/model.js";
import type { LabelledTree } from "../trees/tree.js";
import { type PruningPath, pruningPath } from "./pruning.js";

interface CartState extends LabelledTree {
  readonly ccpAlpha: number;
}

/** A binary tree that predicts a class. */
export class CartModel<L extends Label = Label> extends TreeClassifier<L, CartState & { classes: readonly L[] }> {
  readonly kind = "cart";

  /** The α that the tree was pruned with, whether given or chosen by cross-validation. */
  get ccpAlpha(): number {
    return this.state.ccpAlpha;
  }

  /** The values of `ccpAlpha` that would prune this tree further, and what each would leave. */
  costComplexityPruningPath(): PruningPath {
    return pruningPath(this.state.tree);
  }
}

/** A binary tree that predicts a number. */
export class CartRegressorModel extends TreeModel<CartState> implements Regressor {
  readonly kind = "cartRegressor";

  /** The α that the tree was pruned with, whether given or chosen by cross-validation. */
  get ccpAlpha(): number {
    return this.state.ccpAlpha;
  }

  /** The mean target at each row's leaf. */
  predict(X: Features): Float64Array {
    return this.valuesFor(X).data;
  }

  /** The values of `ccpAlpha` that would prune this tree further, and what each would leave. */
  costComplexityPruningPath(): PruningPath {
    return pruningPath(this.state.tree);
  }
}
