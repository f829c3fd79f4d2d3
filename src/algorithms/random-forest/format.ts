import * as v from "valibot";
import type { ModelFormat } from "../../data/model.js";
import { schemaOfA } from "../../data/realms.js";
import {
  allWithin,
  savedAnyFloats,
  savedClasses,
  savedFloats,
  savedMatrixOf,
  savedNumber,
  savedSchema,
} from "../../data/saved-parts.js";
import { sum } from "../../data/vector.js";
import { areSoundWeights, checkedFormat, isSoundList, SHARE_TOLERANCE } from "../trees/format.js";
import { columnOfNode, type PackedTrees } from "../trees/packed-trees.js";
import { type ForestState, RandomForestModel, RandomForestRegressorModel } from "./model.js";

/** A format must also check `soundLeafCount`, which needs its schema. */
export function savedPackedTrees(): v.GenericSchema<PackedTrees> {
  const narrow = v.union([schemaOfA(Uint8Array), schemaOfA(Uint16Array), schemaOfA(Uint32Array)]);
  return v.strictObject({
    nodes: narrow,
    thresholds: savedAnyFloats,
    subsets: narrow,
    leafClasses: narrow,
    leafValues: savedFloats,
    leafWeights: v.optional(schemaOfA(Uint8Array)),
  });
}

export function formats(): ModelFormat[] {
  const oob = v.optional(v.strictObject({ score: v.optional(savedNumber), estimates: savedMatrixOf(savedAnyFloats) }));
  const shared = { schema: savedSchema, trees: savedPackedTrees(), importances: savedFloats, oob };
  const classifier = v.strictObject({ ...shared, classes: savedClasses });
  return [
    checkedFormat("randomForest", classifier, isSoundForest, RandomForestModel),
    checkedFormat("randomForestRegressor", v.strictObject(shared), isSoundForest, RandomForestRegressorModel),
  ];
}

function isSoundForest(state: ForestState): boolean {
  const { schema, classes, trees, importances, oob } = state;
  const leaves = soundLeafCount(state);
  const hasAnswers = classes
    ? areSoundShares(trees, leaves, classes.length)
    : trees.leafValues.length === leaves && trees.leafClasses.length === 0;
  const oobFits = !oob || oob.estimates.cols === (classes?.length ?? 1);
  return leaves > 0 && hasAnswers && areSoundWeights(trees, leaves) && oobFits && importances.length === schema.width;
}

/** The number of leaves, or 0 unless the nodes make whole trees and each split has its threshold or subset. */
export function soundLeafCount({ schema, trees }: Pick<ForestState, "schema" | "trees">): number {
  const { nodes, thresholds, subsets } = trees;
  let [treeEnd, leaves, nextThreshold, nextSubset] = [0, 0, 0, 0];
  for (let node = 0; node < nodes.length; node++) {
    if (node === treeEnd) treeEnd++;
    if (nodes[node] === 0) {
      leaves++;
      continue;
    }
    treeEnd += 2;
    const column = columnOfNode(nodes[node]);
    const levels = schema.columns?.[column]?.levels;
    if (column >= schema.width) return 0;
    if (levels ? !isSoundList(subsets, nextSubset, levels.length) : Number.isNaN(thresholds[nextThreshold++])) return 0;
    if (levels) nextSubset += 1 + subsets[nextSubset];
  }
  return treeEnd === nodes.length && nextThreshold === thresholds.length && nextSubset === subsets.length ? leaves : 0;
}

function areSoundShares({ leafClasses, leafValues }: PackedTrees, leaves: number, classCount: number): boolean {
  let [nextClass, nextShare] = [0, 0];
  for (let leaf = 0; leaf < leaves; leaf++) {
    if (!isSoundList(leafClasses, nextClass, classCount)) return false;
    const count = leafClasses[nextClass];
    nextClass += 1 + count;
    if (count === 1) continue;
    if (Math.abs(sum(leafValues.subarray(nextShare, nextShare + count)) - 1) > SHARE_TOLERANCE) return false;
    nextShare += count;
  }
  return nextClass === leafClasses.length && nextShare === leafValues.length && allWithin(leafValues, 0, Infinity);
}
