/**
 * Copied baskets. Short baskets of popular items repeat by nature, as new ones will, so they say nothing about copying.
 * The evidence is in the baskets that chance would seldom repeat. Of the n baskets of k items, chance makes
 *
 *   n · k! · p₁ · … · pₖ
 *
 * equal to a given one, where p is an item's share of all the items bought. Items that go together beat that
 * chance too, but then there are near misses, baskets with one item more or fewer, so those with any are no evidence.
 */
import type { RankedBaskets } from "../../algorithms/itemsets/baskets.js";
import { countLabels } from "../../compute/grouping.js";
import type { SparseMatrix } from "../../data/sparse.js";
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
  const hashes = hashRows(cells);
  const groups = firstEqualRows(cells, hashes);
  const hasNearMiss = nearMisses(cells, hashes, groups);
  const sizes = countLabels(groups, basketCount);
  const lengths = indices(basketCount).map((basket) => starts[basket + 1] - starts[basket]);
  const ofLength = countLabels(lengths, items.length + 1);
  let [distinct, unlikely, repeated, byChance] = [0, 0, 0, 0];
  for (let basket = 0; basket < basketCount; basket++) {
    if (sizes[basket] === 0) continue;
    distinct++;
    if (hasNearMiss[basket]) continue;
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

/** Marks the first of each group of equal baskets. A basket's hash is the sum of its items', so one can be taken out. */
function nearMisses({ rows, cols, indptr, indices: items }: SparseMatrix, hashes: Int32Array, groups: Int32Array) {
  const values = new Float64Array(cols).fill(1);
  const itemHashes = hashRows({ rows: cols, cols, indptr: indices(cols + 1), indices: indices(cols), values });
  const firsts = indices(rows).filter((basket) => groups[basket] === basket);
  const withHash = new Map<number, number>();
  for (const basket of firsts) withHash.set(hashes[basket], basket);
  const marks = new Uint8Array(rows);
  for (const basket of firsts) {
    for (let at = indptr[basket]; at < indptr[basket + 1]; at++) {
      const shorter = withHash.get((hashes[basket] - itemHashes[items[at]]) | 0);
      if (shorter !== undefined) marks[basket] = marks[shorter] = 1;
    }
  }
  return marks;
}
