/** What saved itemsets and rules must hold. */
import * as v from "valibot";
import { type Name, savedNames } from "../../compute/numbering.js";
import { type Model, type ModelFormat, modelFormat } from "../../data/model.js";
import { allWithin, savedAnyFloats, savedCount, savedFloats, savedInts } from "../../data/saved-parts.js";
import { sum } from "../../data/vector.js";
import {
  Itemsets,
  type ItemsetsState,
  isSide,
  MEASURES,
  RULES_KIND,
  type Rule,
  savable,
  unpackSides,
} from "./model.js";
import { ROOT } from "./prefix-tree.js";

export function formats(): ModelFormat[] {
  return [itemsetsFormat(), rulesFormat()];
}

function itemsetsFormat(): ModelFormat {
  const level = v.strictObject({ length: savedCount, candidates: savedCount, pruned: savedCount, kept: savedCount });
  const state = v.pipe(
    v.strictObject({
      basketCount: v.pipe(savedCount, v.minValue(1)),
      items: savedNames(),
      tree: v.strictObject({ parents: savedInts, lastItems: savedInts, counts: savedInts }),
      listed: v.optional(savedInts),
      subsets: v.picklist(["stored", "implied", "lost"]),
      levels: v.array(level),
    }),
    v.check((checked) => isPrefixTree(checked), "the itemsets do not form an ordered tree"),
    v.check((checked) => listsCountedNodes(checked), "an itemset has no count"),
  );
  return modelFormat("itemsets", state, (checked) => new Itemsets(checked));
}

function isPrefixTree({ tree: { parents, lastItems, counts }, items, basketCount }: ItemsetsState<Name>): boolean {
  if (parents[ROOT] !== -1 || counts[ROOT] !== 0) return false;
  if (lastItems.length !== parents.length || counts.length !== parents.length) return false;
  for (let node = 1; node < parents.length; node++) {
    const parent = parents[node];
    const item = lastItems[node];
    const isInOrder = parent > parents[node - 1] || (parent === parents[node - 1] && item > lastItems[node - 1]);
    if (!isInOrder || parent < ROOT || parent >= node) return false;
    if (item < 0 || item >= (parent === ROOT ? items.length : lastItems[parent])) return false;
    if (counts[node] < 0 || counts[node] > basketCount) return false;
  }
  return true;
}

function listsCountedNodes({ tree: { counts }, listed }: ItemsetsState<Name>): boolean {
  return listed ? listed.every((node) => counts[node] > 0) : !counts.includes(0, 1);
}

function rulesFormat(): ModelFormat {
  const packed = v.pipe(
    v.strictObject({ items: savedNames(), sizes: savedInts, members: savedInts }),
    v.check(
      ({ items, sizes, members }) =>
        sizes.every((size) => size > 0) && sum(sizes) === members.length && allWithin(members, 0, items.length),
      "the sides do not fit their items",
    ),
    v.transform((checked) => unpackSides(checked)),
  );
  // Version 1 lists each side.
  const sides = v.lazy((given) =>
    Array.isArray(given) ? v.array(v.custom<Name[]>(isSide, "expected items")) : packed,
  );
  const measures = v.entriesFromList(MEASURES, savedFloats);
  const state = v.pipe(
    v.strictObject({ antecedent: sides, consequent: sides, ...measures, conviction: savedAnyFloats }),
    v.check(({ conviction }) => conviction.every((value) => value >= 0), "a conviction is negative or NaN"),
    v.check(
      (columns) => Object.values(columns).every(({ length }) => length === columns.count.length),
      "the columns differ in length",
    ),
  );
  return modelFormat(RULES_KIND, state, (columns) => {
    const { consequent, count, support, confidence, lift, leverage, conviction } = columns;
    const rules = columns.antecedent.map(
      (antecedent, at): Rule => ({
        antecedent,
        consequent: consequent[at],
        count: count[at],
        support: support[at],
        confidence: confidence[at],
        lift: lift[at],
        leverage: leverage[at],
        conviction: conviction[at],
      }),
    );
    return savable(rules) as unknown as Model; // The one saved thing that is not a Model, though it has `toJSON`.
  });
}
