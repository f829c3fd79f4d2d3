/**
 * Points in a k-d tree whose boxes follow them as they move and leave, so that a search passes over whatever is far
 * away. It changes no result. In a few columns a search opens a few leaves, and at worst it measures every point once.
 */
import type { Norm } from "../../../compute/geometry/norms.js";
import { inWholePanels, putInPanels } from "../../../compute/geometry/row-distances.js";
import { type Functions, linkageKernel } from "../../../compute/kernels/generated/linkage.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import { LEAF, NODE_SIZE, partition, RIGHT, START } from "../../../compute/neighbours/partition.js";
import { type Matrix, matrix, rowOf } from "../../../data/matrix.js";
import { indices } from "../../../data/vector.js";

/** Smaller leaves spend more on boxes than they save on points. */
const LEAF_SIZE = 64;
/** Empty slots are measured like full ones, so the tree is built again when only this share of its points is left. */
const REBUILD_SHARE = 0.7;
// As in the kernel: a node's 32-bit words, and the id of an empty slot.
const NODE_WORDS = 10;
const EMPTY = 2 ** 31 - 1;

export class BoxTree {
  readonly #linkage: "ward" | "single";
  readonly #norm: Norm;
  readonly #points: Matrix;
  readonly #nowhere: Matrix;
  readonly #slotOf: Int32Array;
  readonly #leafOf: Int32Array;
  #space: ReturnType<typeof workspace>;
  #count: number;
  #builtWith = 0;

  /** Each point carries a number, which starts as `value`. */
  constructor(linkage: "ward" | "single", norm: Norm, points: Matrix, value: number) {
    this.#linkage = linkage;
    this.#norm = norm;
    this.#points = points;
    this.#nowhere = matrix(1, points.cols, new Float64Array(points.cols).fill(Number.NaN));
    this.#slotOf = new Int32Array(points.rows);
    this.#leafOf = new Int32Array(points.rows);
    this.#count = points.rows;
    this.#space = this.#build(indices(points.rows), new Float64Array(points.rows).fill(value));
  }

  /** The kernel, set to search from this point. */
  from(id: number): Functions {
    this.#space.point.set(rowOf(this.#points, id));
    return this.#space.kernel;
  }

  valueAt(id: number): number {
    return this.#space.values[this.#slotOf[id]];
  }

  /** Follows a change to a row of the points. */
  move(id: number, value: number): void {
    const { kernel, panels, values } = this.#space;
    putInPanels(panels, this.#slotOf[id], this.#points, id);
    values[this.#slotOf[id]] = value;
    kernel.refit(this.#leafOf[id], 1);
  }

  remove(id: number): void {
    const { kernel, panels, ids, values } = this.#space;
    putInPanels(panels, this.#slotOf[id], this.#nowhere, 0);
    ids[this.#slotOf[id]] = EMPTY;
    values[this.#slotOf[id]] = Number.NaN;
    kernel.refit(this.#leafOf[id], 1);
    if (--this.#count > REBUILD_SHARE * this.#builtWith || this.#count < LEAF_SIZE / 2) return;
    const left = ids.filter((other) => other !== EMPTY);
    const valueOfId = new Float64Array(this.#points.rows);
    for (let at = 0; at < left.length; at++) valueOfId[left[at]] = this.valueAt(left[at]);
    this.#space = this.#build(left, valueOfId);
  }

  #build(members: Int32Array, valueOfId: Float64Array) {
    const { order, shape, slots } = shapeOf(this.#points, members);
    const { cols } = this.#points;
    const space = workspace(shape.length, slots, cols);
    const { kernel, nodes, boxes, panels, ids, values, point, keys } = space;
    const at = (array: ArrayBufferView) => array.byteOffset;
    const isWard = +(this.#linkage === "ward");
    kernel.attach(isWard, this.#norm, cols, at(nodes), at(boxes), at(panels), at(ids), at(values), at(point), at(keys));
    panels.fill(Number.NaN);
    values.fill(Number.NaN);
    ids.fill(EMPTY);
    // Children come after their parents.
    for (let node = shape.length - 1; node > 0; node--) {
      const { start, end, firstSlot, child, parent } = shape[node];
      const count = child === 0 ? end - start : 0;
      for (let member = 0; member < count; member++) {
        const [id, slot] = [order[start + member], firstSlot + member];
        putInPanels(panels, slot, this.#points, id);
        ids[slot] = id;
        values[slot] = valueOfId[id];
        this.#slotOf[id] = slot;
        this.#leafOf[id] = node;
      }
      nodes.set([firstSlot, firstSlot + inWholePanels(count), child, parent], node * NODE_WORDS);
      kernel.refit(node, 0);
    }
    this.#builtWith = members.length;
    return space;
  }
}

function workspace(nodes: number, slots: number, cols: number) {
  return scratch(linkageKernel, {
    nodes: [Int32Array, nodes * NODE_WORDS],
    boxes: [Float64Array, 2 * nodes * cols],
    panels: [Float64Array, slots * cols],
    ids: [Int32Array, slots],
    values: [Float64Array, slots],
    point: [Float64Array, cols],
    keys: [Float64Array, LEAF_SIZE],
  });
}

/** The nodes as the kernel wants them: the root at 1, siblings side by side, and no leaf too large, even of copies. */
function shapeOf(points: Matrix, members: Int32Array) {
  const { order, nodes } = partition(points, members, LEAF_SIZE);
  const nodeOver = (start: number, end: number, parent: number) => ({ start, end, parent, child: 0, firstSlot: 0 });
  const shape = [nodeOver(0, 0, 0), nodeOver(0, order.length, 0)];
  let slots = 0;
  const grow = (at: number, source: number): void => {
    const node = shape[at];
    const { start, end } = node;
    if (end - start <= LEAF_SIZE) {
      node.firstSlot = slots;
      slots += inWholePanels(end - start);
      return;
    }
    const right = nodes[source * NODE_SIZE + RIGHT];
    const isCut = right > LEAF;
    const middle = isCut ? nodes[right * NODE_SIZE + START] : (start + end) >>> 1;
    node.child = shape.push(nodeOver(start, middle, at), nodeOver(middle, end, at)) - 2;
    grow(node.child, isCut ? source + 1 : source);
    grow(node.child + 1, isCut ? right : source);
  };
  grow(1, 0);
  return { order, shape, slots };
}
