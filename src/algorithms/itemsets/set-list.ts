import { groupBy } from "../../compute/grouping.js";
import { withRoom } from "../../compute/growing.js";
import { indices } from "../../data/vector.js";
import { type PrefixTree, ROOT, TreeBuilder, tooManyItemsets } from "./prefix-tree.js";

/** Itemsets that are found in no useful order and without their prefixes. They are known by number. */
export class SetList {
  readonly counts: number[] = [];
  readonly #starts = [0];
  /** Each set's items, rarest first. */
  #members: Int32Array = new Int32Array(0);

  constructor(private readonly limit = Infinity) {}

  /** `items` are given rarest first, here and in `holds`. */
  add(items: readonly number[], count: number): number {
    const set = this.counts.length;
    if (set === this.limit) throw tooManyItemsets(this.limit);
    const start = this.#starts[set];
    this.#members = withRoom(this.#members, start + items.length);
    for (let at = 0; at < items.length; at++) this.#members[start + at] = items[at];
    this.#starts.push(start + items.length);
    return this.counts.push(count) - 1;
  }

  holds(set: number, items: readonly number[]): boolean {
    const members = this.#members;
    const end = this.#starts[set + 1];
    for (let wanted = 0, at = this.#starts[set]; wanted < items.length; wanted++) {
      while (at < end && members[at] > items[wanted]) at++;
      if (at === end || members[at] !== items[wanted]) return false;
    }
    return true;
  }

  /** Builds a level at a time. Sorting the sets by their next item, then by their node, puts its nodes in order. */
  toTree(): PrefixTree {
    const [starts, members] = [this.#starts, this.#members];
    const tree = new TreeBuilder();
    const nodes = new Int32Array(this.counts.length).fill(ROOT);
    const nextItems = new Int32Array(this.counts.length);
    let unfinished = indices(this.counts.length);
    for (let depth = 0; unfinished.length > 0; depth++) {
      for (let at = 0; at < unfinished.length; at++)
        nextItems[unfinished[at]] = members[starts[unfinished[at]] + depth];
      const sorted = sortedBy(sortedBy(unfinished, nextItems), nodes);
      let left = 0;
      for (let at = 0, node = ROOT; at < sorted.length; at++) {
        const set = sorted[at];
        const isShared = tree.parents[node] === nodes[set] && tree.lastItems[node] === nextItems[set];
        if (!isShared) node = tree.add(nodes[set], nextItems[set], 0);
        nodes[set] = node;
        if (starts[set] + depth + 1 < starts[set + 1]) sorted[left++] = set;
        else tree.counts[node] = this.counts[set];
      }
      unfinished = sorted.subarray(0, left);
    }
    return tree.take();
  }
}

/** A stable counting sort. */
function sortedBy(sets: Int32Array, keyOf: Int32Array): Int32Array {
  const keys = new Int32Array(sets.length);
  let [least, most] = [keyOf[sets[0]], 0];
  for (let at = 0; at < sets.length; at++) {
    keys[at] = keyOf[sets[at]];
    least = Math.min(least, keys[at]);
    most = Math.max(most, keys[at]);
  }
  for (let at = 0; at < sets.length; at++) keys[at] -= least;
  const { order } = groupBy(keys, most - least + 1);
  for (let at = 0; at < sets.length; at++) order[at] = sets[order[at]];
  return order;
}
