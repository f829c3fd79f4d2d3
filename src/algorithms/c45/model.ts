import type { Label } from "../../data/labels.js";
import type { ClassifierState } from "../../data/model.js";
import { TreeClassifier } from "../trees/model.js";
import type { Tree } from "../trees/tree.js";

export class C45Model<L extends Label = Label> extends TreeClassifier<L, ClassifierState<L> & { readonly tree: Tree }> {
  readonly kind = "c45";
}
