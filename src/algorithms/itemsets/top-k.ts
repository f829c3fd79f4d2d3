/**
 * The k most frequent itemsets, with no threshold given. The search takes frequent items first and keeps the best so
 * far. An itemset that cannot beat the kth of those is dropped with all that would grow from it.
 */
import type { FpTree } from "./fast/fp-tree.js";
import type { Settings } from "./options.js";
import { type PrefixTree, tooManyItemsets } from "./prefix-tree.js";
import { SetList } from "./set-list.js";

interface Contender {
  readonly items: readonly number[];
  readonly count: number;
}

/** The higher count wins, then the shorter itemset, then the one found first. */
class Leaders {
  readonly #best: Contender[] = [];
  readonly #k: number;
  /** What must be beaten: at first, only the threshold. */
  #bar: { count: number; length: number };

  constructor(k: number, minCount: number) {
    this.#k = k;
    this.#bar = { count: minCount, length: Infinity };
  }

  /** The least count with which an itemset of this length can get in. */
  countNeeded(length: number): number {
    return length < this.#bar.length ? this.#bar.count : this.#bar.count + 1;
  }

  /** Returns how many it holds, up to k. */
  add(contender: Contender): number {
    if (this.#best.push(contender) >= 2 * this.#k) {
      const { count, items } = this.winners()[this.#k - 1];
      this.#bar = { count, length: items.length };
    }
    return Math.min(this.#best.length, this.#k);
  }

  winners(): Contender[] {
    this.#best.sort((a, b) => b.count - a.count || a.items.length - b.items.length).splice(this.#k);
    return this.#best;
  }
}

export function topItemsets(whole: FpTree, k: number, minCount: number, settings: Settings): PrefixTree {
  const { minLength, maxLength, maxItemsets } = settings;
  const leaders = new Leaders(k, minCount);
  const search = (tree: FpTree, prefix: readonly number[]) => {
    const length = prefix.length + 1;
    // An item can be followed only by those before it, so the first few cannot reach `minLength`.
    for (let item = Math.max(0, minLength - length); item < tree.ranks.length; item++) {
      const count = tree.totals[item];
      if (count < leaders.countNeeded(Math.max(length, minLength))) continue;
      const items = [...prefix, tree.ranks[item]];
      if (length >= minLength && leaders.add({ items, count }) > maxItemsets) throw tooManyItemsets(maxItemsets);
      if (length === maxLength) continue;
      const extensions = tree.extensionsOf(item, leaders.countNeeded(Math.max(length + 1, minLength)));
      if (extensions.items.length > 0) search(tree.conditionalTree(item, extensions), items);
    }
  };
  search(whole, []);
  const sets = new SetList();
  for (const { items, count } of leaders.winners()) sets.add(items, count);
  return sets.toTree();
}
