import type { Label } from "../../data/labels.js";
import type { ClassifierState } from "../../data/model.js";
import { TreeClassifier } from "../trees/model.js";
import type { LabelledTree, Tree } from "../trees/tree.js";

export type TreeState<L extends Label = Label> = ClassifierState<L> & { readonly tree: Tree };

/** A tree grown by C4.5. */
export class C45Model<L extends Label = Label> extends TreeClassifier<L, TreeState<L>> {
  readonly kind = "c45";

  /** @internal */
  protected override get labelled(): LabelledTree {
    return { ...this.state, isExact: true };
  }
}

/** A tree grown by ID3. */
export class Id3Model<L extends Label = Label> extends TreeClassifier<L, TreeState<L>> {
  readonly kind = "id3";
}
