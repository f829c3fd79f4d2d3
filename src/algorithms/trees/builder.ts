/**
 * A tree while it grows. Its nodes go straight into typed arrays, since linked objects would take several times the
 * memory and keep the garbage collector busy.
 */
import { withRoom } from "../../compute/growing.js";
import { type Leaf, SUBSET, type Test, THRESHOLD, type Tree, valueWidth } from "./tree.js";

const FIRST_CAPACITY = 64;
/** Room that is never written to is never mapped, so a large step costs little. */
const GROWTH = 4;

export class TreeBuilder {
  /** By node, in the order in which they were added. A node's children are neighbours. */
  #nodes = emptyNodes(0, 0);
  #firstChild: Int32Array = new Int32Array(0);
  #branches: Int32Array = new Int32Array(0);
  readonly #subsets: number[] = [];
  #count = 0;
  #width = 0;

  /** Adds a leaf, and returns its number. */
  add({ weight, impurity, value }: Leaf): number {
    if (this.#count === this.#firstChild.length) this.#makeRoom(1, value.length);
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
    if (test.kind === THRESHOLD) thresholds[node] = test.threshold;
    if (test.kind !== SUBSET) return;
    thresholds[node] = this.#subsets.push(test.levels.length) - 1;
    for (let at = 0; at < test.levels.length; at++) this.#subsets.push(test.levels[at]);
  }

  /** Puts a subtree in the place of a leaf, or of the root to be. Returns the number of its root's first child. */
  attach(subtree: Tree, leaf = 0): number {
    const { kinds, firstChild, subsets } = subtree;
    const start = this.#count;
    if (start + kinds.length > this.#firstChild.length) this.#makeRoom(kinds.length, valueWidth(subtree));
    const nodes = this.#nodes;
    for (const name of namesOf(nodes)) nodes[name].set(subtree[name], name === "values" ? start * this.#width : start);
    for (let node = 0; node < kinds.length; node++) {
      this.#firstChild[start + node] = start + firstChild[node];
      this.#branches[start + node] = firstChild[node + 1] - firstChild[node];
      if (kinds[node] === SUBSET) nodes.thresholds[start + node] += this.#subsets.length;
    }
    for (const code of subsets) this.#subsets.push(code);
    const { values, ...others } = nodes;
    values.copyWithin(leaf * this.#width, start * this.#width, (start + 1) * this.#width);
    for (const array of [...Object.values(others), this.#firstChild, this.#branches]) array[leaf] = array[start];
    this.#count += kinds.length;
    return start + 1;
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
      tree.thresholds[at] =
        from.kinds[node] === SUBSET ? this.#copySubset(from.thresholds[node], subsets) : from.thresholds[node];
    }
    return { ...tree, firstChild, subsets: new Int32Array(subsets) };
  }

  /** Returns where the copy starts. */
  #copySubset(start: number, subsets: number[]): number {
    const copyStart = subsets.length;
    for (let at = start; at <= start + this.#subsets[start]; at++) subsets.push(this.#subsets[at]);
    return copyStart;
  }

  #makeRoom(more: number, width: number): void {
    const capacity = Math.max(FIRST_CAPACITY, GROWTH * this.#count, this.#count + more);
    const nodes = emptyNodes(capacity, width);
    for (const name of namesOf(nodes)) nodes[name].set(this.#nodes[name]);
    this.#nodes = nodes;
    this.#firstChild = withRoom(this.#firstChild, capacity);
    this.#branches = withRoom(this.#branches, capacity);
    this.#width = width;
  }
}

function namesOf<Nodes extends object>(nodes: Nodes) {
  return Object.keys(nodes) as (keyof Nodes)[];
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
