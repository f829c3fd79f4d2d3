import { compareNames, lookUp, type Name } from "../../compute/numbering.js";
import { itemsAt, type PrefixTree, ROOT } from "./prefix-tree.js";

/** With up to this many items, reading an itemset off a row of bits is quicker than sorting it. */
const MAX_BIT_ITEMS = 256;
/** Sorting by insertion is the quickest way up to about this length. */
const MAX_INSERTED = 24;

/** Turns ranks into sorted names, and back. */
export class Alphabet<I extends Name> {
  readonly #tree: PrefixTree;
  readonly #sorted: readonly I[];
  /** Each rank's place in `sorted`. */
  readonly #places: Int32Array;
  readonly #rankOf = new Map<Name, number>();
  /** The parent of the node last spelt, its length, and a bit at the place of each of its items. */
  #node = ROOT;
  #length = 0;
  readonly #bits: Int32Array;

  constructor(items: readonly I[], tree: PrefixTree) {
    const order = [...items.keys()].sort((a, b) => compareNames(items[a], items[b]));
    this.#tree = tree;
    this.#sorted = order.map((rank) => items[rank]);
    this.#places = new Int32Array(items.length);
    this.#bits = new Int32Array(Math.ceil(items.length / 32));
    for (let place = 0; place < order.length; place++) {
      this.#places[order[place]] = place;
      this.#rankOf.set(items[place], place);
    }
  }

  /** Rarest first, without repeats or unknown items. A file's "39" answers to 39, and the reverse. */
  ranksOf(items: readonly I[]): number[] {
    const ranks = items.flatMap((item) => lookUp(this.#rankOf, item) ?? []);
    return [...new Set(ranks)].sort((a, b) => b - a);
  }

  spell(ranks: readonly number[]): I[] {
    const places = ranks.map((rank) => this.#places[rank]);
    if (places.length > MAX_INSERTED) places.sort((a, b) => a - b);
    else sortByInsertion(places);
    return places.map((place) => this.#sorted[place]);
  }

  spellNode(node: number): I[] {
    const sorted = this.#sorted;
    if (sorted.length > MAX_BIT_ITEMS) return this.spell(itemsAt(this.#tree, node));
    const bits = this.#bits;
    const { parents, lastItems } = this.#tree;
    if (parents[node] !== this.#node) this.#moveTo(parents[node]);
    const last = this.#places[lastItems[node]];
    let at = this.#length + 1;
    const names = new Array<I>(at);
    for (let word = bits.length - 1; word >= 0; word--) {
      for (let left = bits[word] | (+(word === last >>> 5) << (last & 31)); left !== 0; ) {
        const highest = 31 - Math.clz32(left);
        left ^= 1 << highest;
        names[--at] = sorted[word * 32 + highest];
      }
    }
    return names;
  }

  /** Climbs from the old node and the new one until they meet, which for neighbours is soon. */
  #moveTo(node: number): void {
    const { parents, lastItems } = this.#tree;
    let length = this.#length;
    for (let from = this.#node, to = node; from !== to; ) {
      const later = Math.max(from, to); // It cannot be the other's ancestor.
      const place = this.#places[lastItems[later]];
      this.#bits[place >>> 5] ^= 1 << (place & 31);
      length += later === to ? 1 : -1;
      if (later === to) to = parents[to];
      else from = parents[from];
    }
    this.#node = node;
    this.#length = length;
  }
}

export function sortByInsertion(values: number[] | Int32Array, from = 0, to = values.length): void {
  for (let next = from + 1; next < to; next++) {
    const value = values[next];
    let at = next;
    for (; at > from && values[at - 1] > value; at--) values[at] = values[at - 1];
    values[at] = value;
  }
}
