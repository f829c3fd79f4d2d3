/**
 * A tree while it grows. Its nodes' figures go straight into a typed array, since linked objects would take several
 * times the memory and keep the garbage collector busy.
 */
import { withRoom } from "../../compute/growing.js";
import { type Leaf, SUBSET, type Test, THRESHOLD, type Tree, testAt, valueAt } from "./tree.js";

/** A node's record is these, and then its value. A node's children are neighbours. */
const WEIGHT = 0;
const IMPURITY = 1;
const FIRST_CHILD = 2;
const BRANCHES = 3;
const VALUE = 4;

export class TreeBuilder {
  /** By node, in the order in which they were added. */
  readonly #tests: (Test | undefined)[] = [];
  #records: Float64Array = new Float64Array(0);
  #stride = VALUE;

  /** Adds a leaf, and returns its number. */
  add({ weight, impurity, value }: Leaf): number {
    const node = this.#tests.push(undefined) - 1;
    this.#stride = VALUE + value.length;
    const start = node * this.#stride;
    this.#records = withRoom(this.#records, start + this.#stride);
    this.#records[start + WEIGHT] = weight;
    this.#records[start + IMPURITY] = impurity;
    for (let slot = 0; slot < value.length; slot++) this.#records[start + VALUE + slot] = value[slot];
    return node;
  }

  /** The next leaves to be added become this node's children. The test is kept, and must not change. */
  split(node: number, test: Test, branches = 2): void {
    this.#tests[node] = test;
    this.#records[node * this.#stride + FIRST_CHILD] = this.#tests.length;
    this.#records[node * this.#stride + BRANCHES] = branches;
  }

  /** Puts a subtree in the place of a leaf, or of the root to be. Returns the number of its root's first child. */
  attach(subtree: Tree, leaf = 0): number {
    const { weights, impurities, firstChild } = subtree;
    const add = (node: number) =>
      this.add({ weight: weights[node], impurity: impurities[node], value: valueAt(subtree, node) });
    if (this.#tests.length === 0) add(0);
    const start = this.#tests.length;
    for (let node = 0; node < weights.length; node++) {
      const test = testAt(subtree, node);
      if (test) this.split(node === 0 ? leaf : start + node - 1, test, firstChild[node + 1] - firstChild[node]);
      for (let child = firstChild[node]; child < firstChild[node + 1]; child++) add(child);
    }
    return start;
  }

  /** The nodes level by level. One that `keepsSplit` rejects becomes a leaf. */
  toTree(keepsSplit?: (node: number) => boolean): Tree {
    const [records, stride, width] = [this.#records, this.#stride, this.#stride - VALUE];
    const testOf = (node: number) => (keepsSplit?.(node) === false ? undefined : this.#tests[node]);
    const order = [0];
    for (const node of order) {
      const branches = testOf(node) ? records[node * stride + BRANCHES] : 0;
      for (let branch = 0; branch < branches; branch++) order.push((records[node * stride + FIRST_CHILD] + branch) | 0);
    }
    const tree = emptyNodes(order.length, width);
    const subsets: number[] = [];
    tree.firstChild[0] = 1;
    for (let at = 0; at < order.length; at++) {
      const [test, start] = [testOf(order[at]), order[at] * stride];
      tree.weights[at] = records[start + WEIGHT];
      tree.impurities[at] = records[start + IMPURITY];
      for (let slot = 0; slot < width; slot++) tree.values[at * width + slot] = records[start + VALUE + slot];
      tree.firstChild[at + 1] = tree.firstChild[at] + (test ? records[start + BRANCHES] : 0);
      if (!test) continue;
      tree.kinds[at] = test.kind;
      tree.columns[at] = test.column;
      tree.gapBranches[at] = test.gapBranch;
      tree.sawGaps[at] = test.sawGaps ? 1 : 0;
      if (test.kind === THRESHOLD) tree.thresholds[at] = test.threshold;
      if (test.kind !== SUBSET) continue;
      tree.thresholds[at] = subsets.push(test.levels.length) - 1;
      for (let place = 0; place < test.levels.length; place++) subsets.push(test.levels[place]);
    }
    return { ...tree, subsets: new Int32Array(subsets) };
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
    firstChild: new Int32Array(count + 1),
  };
}
