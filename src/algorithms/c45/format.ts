import * as v from "valibot";
import type { ModelFormat } from "../../data/model.js";
import { savedClasses, savedSchema } from "../../data/saved-parts.js";
import { checkedFormat, isSoundTree, savedTree } from "../trees/format.js";
import { C45Model, Id3Model } from "./model.js";

export function formats(): ModelFormat[] {
  const state = v.strictObject({ schema: savedSchema, classes: savedClasses, tree: savedTree() });
  return [checkedFormat("c45", state, isSoundTree, C45Model), checkedFormat("id3", state, isSoundTree, Id3Model)];
}
