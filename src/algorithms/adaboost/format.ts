import * as v from "valibot";
import type { Label } from "../../data/labels.js";
import type { Classifier } from "../../data/learner.js";
import { Model, type ModelFormat } from "../../data/model.js";
import { allWithin, savedClasses, savedFloats, savedSchema } from "../../data/saved-parts.js";
import { sum } from "../../data/vector.js";
import { checkedFormat, isSoundBinaryTree, savedTree } from "../trees/format.js";
import { isTree } from "./members.js";
import { AdaBoostModel, type AdaBoostState } from "./model.js";

export function formats(): ModelFormat[] {
  const classifier = v.custom<Classifier>(
    (model) => model instanceof Model && "predict" in model && "classes" in model,
  );
  const state = v.strictObject({
    schema: savedSchema,
    classes: savedClasses,
    members: v.pipe(v.array(v.union([classifier, savedTree()])), v.nonEmpty()),
    alphas: savedFloats,
    errors: savedFloats,
    validationScores: v.optional(savedFloats),
  });
  return [checkedFormat("adaBoost", state, isSound, AdaBoostModel)];
}

function isSound({ schema, classes, members, alphas, errors }: AdaBoostState<Label>): boolean {
  return (
    [alphas, errors].every(({ length }) => length === members.length) &&
    allWithin(alphas, Number.MIN_VALUE, Infinity) &&
    Number.isFinite(sum(alphas)) &&
    members.every((member) =>
      isTree(member)
        ? isSoundBinaryTree({ schema, classes, tree: member })
        : member.classes.every((label) => classes.includes(label)),
    )
  );
}
