/**
 * A tree while it grows. Its nodes go straight into typed arrays, since linked objects would take several times the
 * memory and keep the garbage collector busy.
 */
import { withRoom } from "../../compute/growing.js";
import { type Leaf, SUBSET, type Test, THRESHOLD, type Tree, testAt, valueAt } from "./tree.js";

const FIRST_CAPACITY = 64;
/** Room that is never written to is never mapped, so a large step costs little. */
const GROWTH = 4;

export class TreeBuilder {
  /** By node, in the order in which they were added. A node's children are neighbours. */
  #nodes = emptyNodes(0, 0);
  #firstChild: Int32Array = new Int32Array(0);
  #branches: Int32Array = new Int32Array(0);
  /** A subset's threshold is its place here. */
  readonly #subsets: number[][] = [];
  #count = 0;
  #width = 0;

  /** Forgets its tree but keeps the room, which is slow to come by, for another of the same kind. */
  cleared(): this {
    this.#branches.fill(0, 0, this.#count);
    this.#count = this.#subsets.length = 0;
    return this;
  }

  /** Adds a leaf, and returns its number. */
  add({ weight, impurity, value }: Leaf): number {
    if (this.#count === this.#firstChild.length) this.#makeRoom(value.length);
    const node = this.#count++;
    const { weights, impurities, values } = this.#nodes;
    weights[node] = weight;
    impurities[node] = impurity;
    for (let slot = 0; slot < value.length; slot++) values[node * value.length + slot] = value[slot];
    return node;
  }

  /** The next leaves to be added become this node's children. */
  split(node: number, test: Test, branches = 2): void {
    const { kinds, columns, gapBranches, sawGaps, thresholds } = this.#nodes;
    this.#firstChild[node] = this.#count;
    this.#branches[node] = branches;
    kinds[node] = test.kind;
    columns[node] = test.column;
    gapBranches[node] = test.gapBranch;
    sawGaps[node] = test.sawGaps ? 1 : 0;
    thresholds[node] = test.kind === THRESHOLD ? test.threshold : 0;
    if (test.kind === SUBSET) thresholds[node] = this.#subsets.push(Array.from(test.levels)) - 1;
  }

  /** Puts a subtree in the place of a leaf, or of the root to be. Returns the number of its root's first child. */
  attach(subtree: Tree, leaf = 0): number {
    const { weights, impurities, firstChild } = subtree;
    const add = (node: number) =>
      this.add({ weight: weights[node], impurity: impurities[node], value: valueAt(subtree, node) });
    if (this.#count === 0) add(0);
    const start = this.#count;
    for (let node = 0; node < weights.length; node++) {
      const test = testAt(subtree, node);
      if (test) this.split(node === 0 ? leaf : start + node - 1, test, firstChild[node + 1] - firstChild[node]);
      for (let child = firstChild[node]; child < firstChild[node + 1]; child++) add(child);
    }
    return start;
  }

  /** The nodes level by level. One that `keepsSplit` rejects becomes a leaf. */
  toTree(keepsSplit?: (node: number) => boolean): Tree {
    const order = new Int32Array(this.#count);
    const firstChild = new Int32Array(this.#count + 1);
    let count = 1;
    for (let at = 0; at < count; at++) {
      const node = order[at];
      firstChild[at] = count;
      if (keepsSplit?.(node) === false) continue;
      for (let branch = 0; branch < this.#branches[node]; branch++) order[count++] = this.#firstChild[node] + branch;
    }
    firstChild[count] = count;
    return this.#inOrder(order.subarray(0, count), firstChild.slice(0, count + 1));
  }

  #inOrder(order: Int32Array, firstChild: Int32Array): Tree {
    const [from, width] = [this.#nodes, this.#width];
    const tree = emptyNodes(order.length, width);
    const subsets: number[] = [];
    for (let at = 0; at < order.length; at++) {
      const node = order[at];
      tree.weights[at] = from.weights[node];
      tree.impurities[at] = from.impurities[node];
      for (let slot = 0; slot < width; slot++) tree.values[at * width + slot] = from.values[node * width + slot];
      if (firstChild[at + 1] === firstChild[at]) continue;
      tree.kinds[at] = from.kinds[node];
      tree.columns[at] = from.columns[node];
      tree.gapBranches[at] = from.gapBranches[node];
      tree.sawGaps[at] = from.sawGaps[node];
      tree.thresholds[at] = from.kinds[node] === SUBSET ? subsets.length : from.thresholds[node];
      if (from.kinds[node] !== SUBSET) continue;
      const levels = this.#subsets[from.thresholds[node]];
      subsets.push(levels.length);
      for (const level of levels) subsets.push(level);
    }
    // A spread would give trees many hidden classes, and slow down all that reads them.
    return Object.assign(tree, { firstChild, subsets: new Int32Array(subsets) });
  }

  #makeRoom(width: number): void {
    const capacity = Math.max(FIRST_CAPACITY, GROWTH * this.#count);
    const nodes = emptyNodes(capacity, width);
    for (const name of Object.keys(nodes) as (keyof typeof nodes)[]) nodes[name].set(this.#nodes[name]);
    this.#nodes = nodes;
    this.#firstChild = withRoom(this.#firstChild, capacity);
    this.#branches = withRoom(this.#branches, capacity);
    this.#width = width;
  }
}

function emptyNodes(count: number, width: number) {
  return {
    kinds: new Uint8Array(count),
    columns: new Int32Array(count),
    thresholds: new Float64Array(count),
    gapBranches: new Int8Array(count),
    sawGaps: new Uint8Array(count),
    weights: new Float64Array(count),
    impurities: new Float64Array(count),
    values: new Float64Array(count * width),
  };
}
