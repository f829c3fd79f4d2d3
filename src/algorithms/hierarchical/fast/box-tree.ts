/**
 * Points in a k-d tree, for searches that repeat while the points move and leave. A search passes over the boxes that
 * are too far away, and screens the rest in 16-bit integers. Both only rule points out, so no result changes.
 */
import { boxOf, type Norm } from "../../../compute/geometry/norms.js";
import { linkageKernel } from "../../../compute/kernels/generated/linkage.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import { LEAF, NODE_SIZE, partition, RIGHT, START } from "../../../compute/neighbours/partition.js";
import type { Matrix } from "../../../data/matrix.js";
import { indices } from "../../../data/vector.js";

/** Smaller leaves spend more on boxes than they save on points. In more columns boxes rule out less. */
const leafSizeFor = (cols: number) => (cols <= 4 ? 64 : 256);
/** Empty slots are screened like full ones, so the tree is built again when only this share of its points is left. */
const REBUILD_SHARE = 0.6;
/** The levels span this many rows, so that a rare outlier does not make them coarse. */
const SPANNED_ROWS = 256;
/** A gap of one level must have a square that does not vanish. */
const MAX_SCALE = 1e100;
// As in the kernel: the points that are screened together, a node's 32-bit words, and the id of an empty slot.
const PANEL = 16;
const NODE_WORDS = 10;
const EMPTY = 2 ** 31 - 1;

export class BoxTree {
  readonly #linkage: "ward" | "single";
  readonly #norm: Norm;
  readonly #points: Matrix;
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
    this.#slotOf = new Int32Array(points.rows);
    this.#leafOf = new Int32Array(points.rows);
    this.#count = points.rows;
    this.#space = this.#build(indices(points.rows), new Float64Array(points.rows).fill(value));
  }

  /** Ward: the point that is nearest to this one, the lowest in a tie, or -1 if none is nearer than `key`. */
  nearest(id: number, key: number): number {
    return this.#space.kernel.nearest(this.#slotOf[id], key);
  }

  /** Single: removes a point, lowers the others' values to their keys from it, and returns the one with the least. */
  approach(id: number): number {
    this.#empty(id);
    const next = this.#space.kernel.approach(this.#slotOf[id]);
    this.#tidy();
    return next;
  }

  valueAt(id: number): number {
    return this.#space.values[this.#slotOf[id]];
  }

  /** Ward: one point is gone, and the other's row has changed. */
  merge(gone: number, kept: number, size: number): void {
    this.#place(this.#space, kept, size);
    if (this.#leafOf[kept] !== this.#leafOf[gone]) this.#space.kernel.sumUp(this.#leafOf[kept], 1);
    this.#empty(gone);
    this.#tidy();
  }

  #place({ kernel, exact }: ReturnType<typeof workspace>, id: number, value: number): void {
    const { cols, data } = this.#points;
    const slot = this.#slotOf[id];
    for (let column = 0; column < cols; column++) exact[slot * cols + column] = data[id * cols + column];
    kernel.place(slot, this.#leafOf[id], value);
  }

  #empty(id: number): void {
    const { kernel, ids } = this.#space;
    ids[this.#slotOf[id]] = EMPTY;
    kernel.setValue(this.#slotOf[id], Number.NaN);
    kernel.sumUp(this.#leafOf[id], 1);
    this.#count--;
  }

  #tidy(): void {
    if (this.#count > REBUILD_SHARE * this.#builtWith || this.#count < 2 * PANEL) return;
    const left = this.#space.ids.filter((id) => id !== EMPTY);
    const valueOfId = new Float64Array(this.#points.rows);
    for (let at = 0; at < left.length; at++) valueOfId[left[at]] = this.valueAt(left[at]);
    this.#space = this.#build(left, valueOfId);
  }

  #build(members: Int32Array, valueOfId: Float64Array) {
    const { cols } = this.#points;
    const { order, shape, slots } = shapeOf(this.#points, members);
    const { lows, scale, levels } = levelsOf(this.#points, order);
    const space = workspace(shape.length, slots, cols);
    const { kernel, ids, values, nodes, boxes, origin, reaches } = space;
    kernel.prepare(+(this.#linkage === "ward"), this.#norm, cols, scale, levels);
    for (const array of [values, boxes, reaches]) array.fill(Number.NaN);
    ids.fill(EMPTY);
    origin.set(lows);
    for (const [node, { firstSlot, endSlot, child, parent }] of shape.entries())
      nodes.set([firstSlot, endSlot, child, parent], node * NODE_WORDS);
    // Children come after their parents.
    for (let node = shape.length - 1; node > 0; node--) {
      const { start, end, firstSlot, child } = shape[node];
      for (let at = start; child === 0 && at < end; at++) {
        const id = order[at];
        this.#slotOf[id] = firstSlot + at - start;
        this.#leafOf[id] = node;
        ids[this.#slotOf[id]] = id;
        this.#place(space, id, valueOfId[id]);
      }
      kernel.sumUp(node, 0);
    }
    this.#builtWith = members.length;
    return space;
  }
}

function workspace(nodes: number, slots: number, cols: number) {
  const pairs = Math.ceil(cols / 2);
  return scratch(linkageKernel, {
    ids: [Int32Array, slots],
    values: [Float64Array, slots],
    nodes: [Int32Array, nodes * NODE_WORDS],
    boxes: [Float64Array, 2 * nodes * cols],
    exact: [Float64Array, slots * cols],
    coarse: [Int32Array, slots * pairs],
    origin: [Float64Array, cols],
    reaches: [Float32Array, slots],
    query: [Int32Array, pairs],
    found: [Int32Array, (2 * leafSizeFor(cols)) / PANEL],
  });
}

/** How values are rounded: as finely as keeps a sum of squared gaps within 31 bits, and a gap within 15. */
function levelsOf(points: Matrix, order: Int32Array) {
  const { cols } = points;
  const spanned = indices(SPANNED_ROWS).map((at) => order[Math.floor(((at + 0.5) * order.length) / SPANNED_ROWS)]);
  const box = boxOf(points, spanned);
  const lows = box.subarray(0, cols);
  const widest = lows.reduce((most, low, column) => Math.max(most, box[cols + column] - low), 0);
  const levels = Math.floor(Math.sqrt((2 ** 31 - 1) / Math.max(2, cols)));
  return { lows, levels, scale: Math.min(MAX_SCALE, levels / widest) || 1 };
}

/** The nodes as the kernel wants them: the root at 1, siblings side by side, and no leaf too large, even of copies. */
function shapeOf(points: Matrix, members: Int32Array) {
  const leafSize = leafSizeFor(points.cols);
  const { order, nodes } = partition(points, members, leafSize);
  const nodeOver = (start: number, end: number, parent: number) => ({
    start,
    end,
    parent,
    child: 0,
    firstSlot: 0,
    endSlot: 0,
  });
  const shape = [nodeOver(0, 0, 0), nodeOver(0, order.length, 0)];
  let slots = 0;
  const grow = (at: number, source: number): void => {
    const node = shape[at];
    const { start, end } = node;
    if (end - start <= leafSize) {
      node.firstSlot = slots;
      slots += Math.ceil((end - start) / PANEL) * PANEL;
      node.endSlot = slots;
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
