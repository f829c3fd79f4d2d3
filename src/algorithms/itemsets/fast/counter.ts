/**
 * Counts Apriori's candidates. An itemset can only be in the baskets of its rarest item, so each item that it could hold
 * gets a row of bits over just those baskets, and a count is an AND and a sum of bits. That keeps the rows short on
 * sparse baskets and well filled on dense ones.
 */
import { bitsetsKernel, type Functions } from "../../../compute/kernels/generated/bitsets.js";
import { resident } from "../../../compute/kernels/workspace.js";
import type { RankedBaskets } from "../baskets.js";
import { MAX_DEPTH, Path, type TreeBuilder } from "../prefix-tree.js";
import { FIELDS, FROM, TO } from "./fp-nodes.js";
import { type Extensions, type Runs, Tally } from "./tally.js";

/** Rows are whole 128-bit vectors. */
const VECTOR_WORDS = 4;
const WORD_BYTES = 4;
/** Rows are kept from level to level up to this many words (64 MB); the rest are drawn again for each level. */
const CACHED_WORDS = 2 ** 24;

const wordsFor = (baskets: number) => Math.ceil(baskets / (32 * VECTOR_WORDS)) * VECTOR_WORDS;

export class SupportCounter {
  readonly #baskets: RankedBaskets;
  readonly #found: TreeBuilder;
  readonly #tally: Tally;
  readonly #path = new Path();
  readonly #kernel: Functions;
  /** A row for each frequent partner of the rarest item, after a spare one that takes the bits of all other items. */
  readonly #itemRows: Int32Array;
  /** Addresses in the kernel's memory: of those rows, and of a row for each prefix of the itemset in hand. */
  readonly #itemRowsAt: number;
  readonly #prefixRowsAt: number;
  readonly #counts: Int32Array;
  readonly #needsRows: boolean;
  readonly #records: Int32Array;
  readonly #partners: number[][] = [];
  readonly #cache = new Map<number, Int32Array>();
  #cachedWords = 0;
  /** Where each item's row starts, in words. */
  readonly #rowOf: Int32Array;
  #rarest = 0;
  #rowBytes = 0;

  constructor(baskets: RankedBaskets, found: TreeBuilder, maxLength: number) {
    const { frequentItems, itemCounts } = baskets;
    let mostWords = 0;
    for (let item = 0; item < frequentItems; item++) {
      mostWords = Math.max(mostWords, (item + 1) * wordsFor(itemCounts[item]));
    }
    const { kernel, itemRows, prefixRows } = resident(bitsetsKernel, {
      itemRows: [Int32Array, mostWords],
      prefixRows: [Int32Array, MAX_DEPTH * wordsFor(baskets.basketCount)],
    });
    this.#baskets = baskets;
    this.#found = found;
    this.#tally = new Tally(frequentItems);
    this.#kernel = kernel;
    this.#itemRows = itemRows;
    this.#itemRowsAt = itemRows.byteOffset;
    this.#prefixRowsAt = prefixRows.byteOffset;
    this.#counts = new Int32Array(frequentItems);
    this.#needsRows = maxLength > 2;
    this.#records = new Int32Array(baskets.basketCount * FIELDS).fill(1); // Each run is one basket.
    this.#rowOf = new Int32Array(frequentItems);
  }

  /** The more frequent items that make a frequent pair with this one. */
  frequentPartners(item: number): Extensions {
    const partners = this.#tally.frequentIn(this.#companionsOf(item), item, this.#baskets.minCount);
    this.#partners[item] = partners.items;
    // Its baskets are in the processor's cache now, so this is the cheapest time to draw the rows.
    if (this.#needsRows && partners.items.length > 1 && this.#cachedWords < CACHED_WORDS) this.#loadRows(item);
    return partners;
  }

  /** How many baskets hold an itemset of two or more items together with each of the first `size` of `items`. */
  count(itemset: number, length: number, items: Int32Array, size: number): Int32Array {
    const { lastItems } = this.#found;
    const { nodes } = this.#path;
    const changed = this.#path.moveTo(this.#found, itemset, length);
    if (changed === 1) this.#loadRows(lastItems[nodes[1]]);
    const { intersect, countCommon } = this.#kernel;
    const bytes = this.#rowBytes;
    for (let depth = Math.max(changed, 2); depth <= length; depth++) {
      const itemRow = this.#addressOf(lastItems[nodes[depth]]);
      const out = this.#prefixRowsAt + depth * bytes;
      intersect(depth === 2 ? itemRow : out - bytes, itemRow, bytes, out);
    }
    const holdersRow = this.#prefixRowsAt + length * bytes;
    const counts = this.#counts;
    for (let at = 0; at < size; at++) counts[at] = countCommon(holdersRow, this.#addressOf(items[at]), bytes);
    return counts;
  }

  #addressOf(item: number): number {
    return this.#itemRowsAt + this.#rowOf[item] * WORD_BYTES;
  }

  #loadRows(rarest: number): void {
    const partners = this.#partners[rarest];
    const words = wordsFor(this.#baskets.itemCounts[rarest]);
    for (const item of this.#partners[this.#rarest]) this.#rowOf[item] = 0;
    for (let at = 0; at < partners.length; at++) this.#rowOf[partners[at]] = (at + 1) * words;
    this.#rarest = rarest;
    this.#rowBytes = words * WORD_BYTES;
    const cached = this.#cache.get(rarest);
    if (cached) this.#itemRows.set(cached);
    else this.#drawRows(rarest, (partners.length + 1) * words);
  }

  /** The more frequent items in each of the item's baskets. */
  #companionsOf(item: number): Runs {
    const { holders, places, contents } = this.#baskets;
    const records = this.#records;
    let end = 0;
    for (let at = holders.starts[item]; at < holders.starts[item + 1]; at++, end += FIELDS) {
      records[end + FROM] = places[at] + 1;
      records[end + TO] = contents.starts[holders.members[at] + 1];
    }
    return { members: contents.members, records, first: 0, end };
  }

  #drawRows(rarest: number, size: number): void {
    const { members, records, end } = this.#companionsOf(rarest);
    const rows = this.#itemRows.fill(0, 0, size);
    const rowOf = this.#rowOf;
    for (let run = 0, place = 0; run < end; run += FIELDS, place++) {
      const word = place >>> 5;
      const bit = 1 << (place & 31);
      for (let at = records[run + FROM], to = records[run + TO]; at < to; at++) rows[rowOf[members[at]] + word] |= bit;
    }
    if (this.#cachedWords + size > CACHED_WORDS) return;
    this.#cachedWords += size;
    this.#cache.set(rarest, rows.slice(0, size));
  }
}
