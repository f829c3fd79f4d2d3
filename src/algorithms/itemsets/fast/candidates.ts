/** Apriori's join and prune, on the tree of the itemsets found so far. A candidate is an itemset plus one item. */
import { withRoom } from "../../../compute/growing.js";
import { childWith, MAX_DEPTH, Path, ROOT, type TreeBuilder } from "../prefix-tree.js";

/** Long itemsets end in the most frequent items. A node's children among the first 32 are also kept as bits of a word. */
const MASKED_ITEMS = 32;

export class Candidates {
  /** The items that the candidates in hand add, in rising order. */
  readonly items: Int32Array;
  readonly #found: TreeBuilder;
  #childStarts: Int32Array = Int32Array.of(ROOT + 1);
  #childMasks: Int32Array = Int32Array.of(0);
  readonly #path = new Path();
  /** Row n holds the nodes of the path's itemset of length n less its first item, less its second, and so on. */
  readonly #subsets = new Int32Array(MAX_DEPTH * MAX_DEPTH);

  constructor(found: TreeBuilder, items: number) {
    this.items = new Int32Array(items);
    this.#found = found;
  }

  keep(itemset: number, item: number, count: number): void {
    this.#found.add(itemset, item, count);
    if (item < MASKED_ITEMS) this.#childMasks[itemset] |= 1 << item;
  }

  /**
   * The itemset joins each earlier one that differs only in its last item. Returns how many there are. It must be called
   * for each itemset in turn, before its extensions are kept.
   */
  join(itemset: number): number {
    if (itemset === this.#childStarts.length) {
      this.#childStarts = withRoom(this.#childStarts, this.#found.size);
      this.#childMasks = withRoom(this.#childMasks, this.#found.size);
    }
    this.#childStarts[itemset] = this.#found.size;
    return itemset - this.#childStarts[this.#found.parents[itemset]];
  }

  /** Lists in `items` the joined candidates that are left, and counts them. The two joined subsets need no check. */
  prune(itemset: number, joined: number, length: number): number {
    const { lastItems } = this.#found;
    this.#findSubsets(itemset, length);
    if (lastItems[itemset - 1] < MASKED_ITEMS) return this.#pruneByMasks(lastItems[itemset - 1], length);
    for (let at = 0; at < joined; at++) this.items[at] = lastItems[itemset - joined + at];
    let left = joined;
    for (let dropped = 0; dropped < length - 1 && left > 0; dropped++) {
      left = this.#keepExtensionsOf(this.#subsets[length * MAX_DEPTH + dropped], left);
    }
    return left;
  }

  /** Lists the items up to `last` that all the subsets are frequent with. */
  #pruneByMasks(last: number, length: number): number {
    const { items } = this;
    const masks = this.#childMasks;
    const subsets = this.#subsets;
    let allowed = (-1 >>> (MASKED_ITEMS - 1 - last)) | 0;
    for (let at = length * MAX_DEPTH, end = at + length; at < end; at++) allowed &= masks[subsets[at]];
    let left = 0;
    for (; allowed !== 0; allowed &= (allowed - 1) | 0) items[left++] = 31 - Math.clz32(allowed & (-allowed | 0));
    return left;
  }

  #findSubsets(itemset: number, length: number): void {
    const { nodes } = this.#path;
    const { lastItems } = this.#found;
    const subsets = this.#subsets;
    const masks = this.#childMasks;
    const childStarts = this.#childStarts;
    for (let depth = this.#path.moveTo(this.#found, itemset, length); depth <= length; depth++) {
      const row = depth * MAX_DEPTH;
      const item = lastItems[nodes[depth]];
      for (let dropped = 0; dropped < depth - 1; dropped++) {
        const parent = subsets[row - MAX_DEPTH + dropped];
        subsets[row + dropped] =
          item < MASKED_ITEMS
            ? childStarts[parent] + countBits(masks[parent] & ~(-1 << item))
            : childWith(lastItems, childStarts, parent, item);
      }
      subsets[row + depth - 1] = nodes[depth - 1];
    }
  }

  /** Keeps the items that the subset is frequent with. Both lists are sorted, so one pass does it. */
  #keepExtensionsOf(subset: number, count: number): number {
    const { items } = this;
    const { lastItems } = this.#found;
    const end = this.#childStarts[subset + 1];
    let child = this.#childStarts[subset];
    let kept = 0;
    for (let at = 0; at < count; at++) {
      while (child < end && lastItems[child] < items[at]) child++;
      if (child < end && lastItems[child] === items[at]) items[kept++] = items[at];
    }
    return kept;
  }
}

/** Adds the bits in pairs, then in fours, then in bytes. */
function countBits(word: number): number {
  const pairs = (word - ((word >>> 1) & 0x55555555)) | 0;
  const fours = (pairs & 0x33333333) + ((pairs >>> 2) & 0x33333333);
  return Math.imul((fours + (fours >>> 4)) & 0x0f0f0f0f, 0x01010101) >>> 24;
}
