/** Rows that belong together, such as one patient's visits, must all fall on one side of a split. */
import { FloatOrder } from "../compute/float-order.js";
import { groupBy } from "../compute/grouping.js";
import { DataError, messageOf, OptionError } from "../data/errors.js";
import { checkLength } from "../data/input.js";
import { type EncodedLabels, encodeLabels, type Labels } from "../data/labels.js";
import { say, setting } from "../data/message.js";
import type { Random } from "../data/random.js";
import { gather, indices } from "../data/vector.js";
import { classCounts } from "./positive-class.js";

/** One cutting of the rows into folds. */
export interface Dealing {
  readonly nSplits: number;
  readonly random?: Random;
  readonly isRepeat?: boolean;
}

export function nothingToRepeat(unit: "row" | "group"): OptionError {
  const problem = `With a fold for each ${unit}, every repeat would be the same`;
  return new OptionError(say`${problem}. Use fewer folds, or leave out ${setting("nRepeats")}.`, "nRepeats");
}

export function encodeGroups(groups: Labels | undefined, rows: number): EncodedLabels {
  if (groups === undefined) throw new OptionError("Grouped folds need `groups`: a group for each row.", "groups");
  checkLength("groups", groups.length, rows);
  try {
    return encodeLabels(groups);
  } catch (error) {
    throw error instanceof DataError ? new DataError(say`In groups: ${messageOf(error)}`, error) : error;
  }
}

/**
 * Each row's fold. The largest groups go first, each to the fold that has least of the group's classes, which is the
 * move that adds least to the sum of squares of the folds' shares of each class. A tie goes to the smaller fold.
 *
 * Groups that all differ in size would get the same folds each time, so a repeat deals them only roughly by size.
 */
export function dealGroups(
  groups: EncodedLabels,
  labels: EncodedLabels,
  { nSplits, random, isRepeat }: Dealing,
): Int32Array {
  const groupCount = groups.classes.length;
  if (groupCount < nSplits) {
    throw new DataError(`${nSplits} folds need at least ${nSplits} groups, but there are ${groupCount}.`);
  }
  if (isRepeat && groupCount === nSplits) throw nothingToRepeat("group");
  const classSizes = classCounts(labels);
  const { order: rows, starts } = groupBy(groups.codes, groupCount);
  const members = gather(labels.codes, rows);
  const sizeOf = (group: number) => starts[group + 1] - starts[group];
  const order = indices(groupCount).reverse();
  random?.shuffle(order);
  const patience = new Float64Array(groupCount);
  for (let group = 0; group < groupCount; group++)
    patience[group] = -sizeOf(group) * (isRepeat && random ? random.uniform() : 1);
  const queue = gather(order, new FloatOrder(groupCount).of(gather(patience, order)));
  const folds = Array.from({ length: nSplits }, () => ({ size: 0, counts: new Float64Array(classSizes.length) }));
  const foldOfGroup = new Int32Array(groupCount);
  for (let turn = 0; turn < groupCount; turn++) {
    const group = queue[turn];
    let best = 0;
    for (let fold = 0, least = Infinity; fold < nSplits; fold++) {
      let crowding = 0;
      for (let at = starts[group]; at < starts[group + 1]; at++)
        crowding += folds[fold].counts[members[at]] / (classSizes[members[at]] * classSizes[members[at]]);
      if ((crowding - least || folds[fold].size - folds[best].size) >= 0) continue;
      best = fold;
      least = crowding;
    }
    for (let at = starts[group]; at < starts[group + 1]; at++) folds[best].counts[members[at]]++;
    folds[best].size += sizeOf(group);
    foldOfGroup[group] = best;
  }
  return gather(foldOfGroup, groups.codes);
}

/** A joined group may grow to this share of the rows, which is half of one of the usual five folds. */
const MAX_JOINED_SHARE = 0.1;

/**
 * Joins the groups that share a copied row; `firsts` has each row's first copy. Undefined if that chains them into one
 * too large to deal, as a stock phrase that every author uses would.
 */
export function joinGroups(groups: EncodedLabels, firsts: Int32Array): Int32Array | undefined {
  const { classes, codes } = groups;
  const parents = indices(classes.length);
  const rootOf = (group: number) => {
    let at = group;
    for (; parents[at] !== at; at = parents[at]) parents[at] = parents[parents[at]];
    return at;
  };
  for (let row = 0; row < codes.length; row++) parents[rootOf(codes[row])] = rootOf(codes[firsts[row]]);
  const joined = codes.map(rootOf);
  const [before, after] = [classCounts(groups), classCounts({ classes, codes: joined })];
  const fits = after.every((size, group) => size <= Math.max(before[group], MAX_JOINED_SHARE * codes.length));
  return fits ? joined : undefined;
}
