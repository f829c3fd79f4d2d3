/**
 * Copied baskets. Short baskets of popular items repeat by nature, as new ones will, so they say nothing about copying.
 * The evidence is in the baskets that chance would seldom repeat. Of the n baskets of k items, chance makes
 *
 *   n · k! · p₁ · … · pₖ
 *
 * equal to a given one, where p is an item's share of all the items bought.
 */
import type { RankedBaskets } from "../../algorithms/itemsets/baskets.js";
import { countLabels } from "../../compute/grouping.js";
import { indices } from "../../data/vector.js";
import { type Copies, FAR_COMMONER } from "../../evaluation/copies.js";
import { firstEqualRows, hashRows } from "../../evaluation/row-hashes.js";

/** A basket is unlikely if chance makes fewer like it than this. */
const UNLIKELY = 0.02;
/** A few bundles repeat in any shop. Copying shows in at least this share of the different unlikely baskets. */
const COPIED_SHARE = 0.02;

/** Undefined if no baskets repeat, or if they repeat naturally. All the items must be ranked, rare ones too. */
export function copiedBaskets({ basketCount, items, itemCounts, contents }: RankedBaskets): Copies | undefined {
  const { starts, members } = contents;
  const values = new Float64Array(members.length).fill(1);
  const cells = { rows: basketCount, cols: items.length, indptr: starts, indices: members, values };
  const groups = firstEqualRows(cells, hashRows(cells));
  const sizes = countLabels(groups, basketCount);
  const lengths = indices(basketCount).map((basket) => starts[basket + 1] - starts[basket]);
  const ofLength = countLabels(lengths, items.length + 1);
  let [distinct, unlikely, repeated, byChance] = [0, 0, 0, 0];
  for (let basket = 0; basket < basketCount; basket++) {
    if (sizes[basket] === 0) continue;
    distinct++;
    let logAlike = Math.log(ofLength[lengths[basket]]);
    for (let at = 0; at < lengths[basket]; at++) {
      logAlike += Math.log(((at + 1) * itemCounts[members[starts[basket] + at]]) / members.length);
    }
    if (logAlike >= Math.log(UNLIKELY)) continue;
    unlikely++;
    byChance += Math.exp(logAlike);
    if (sizes[basket] > 1) repeated++;
  }
  const isCopied = repeated >= Math.max(FAR_COMMONER * (byChance + 1), COPIED_SHARE * unlikely);
  return isCopied ? { groups, count: basketCount - distinct } : undefined;
}
