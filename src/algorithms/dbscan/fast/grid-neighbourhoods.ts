/**
 * DBSCAN's questions put to a grid (Gunawan, 2013; Wang, Gu and Shun, 2020). A cell that is heavy enough is all core
 * points without a single distance being measured, and one close pair of core points joins two whole cells.
 */
import { denseKey, type Norm } from "../../../compute/geometry/norms.js";
import { FINISHED } from "../../../compute/neighbours/collector.js";
import { buildKdTree, treeSearch } from "../../../compute/neighbours/trees.js";
import { takeMatrixRows } from "../../../data/matrix.js";
import { isSparse } from "../../../data/sparse.js";
import { gather, indices } from "../../../data/vector.js";
import { areJoined, join } from "../disjoint-sets.js";
import { type Neighbourhoods, NOISE, positionsOf, type Question } from "../neighbourhoods.js";
import { buildGrid, type Grid, StripCursor } from "./grid.js";

const NO_CORE = -1;
/** After this many pairs for each of their points, two crowded cells are compared through a tree instead. */
const PAIRS_PER_POINT = 32;
const LEAF_SIZE = 16;

/** Undefined where a grid does not suit the data. */
export function gridNeighbourhoods(question: Question): Neighbourhoods | undefined {
  const { space, points, reach } = question;
  if (space.norm === undefined || isSparse(points)) return undefined;
  const grid = buildGrid(space.norm, points, reach);
  return grid && new GridNeighbourhoods(question, space.norm, grid);
}

/** A point is named here by its place in the grid's order. */
class GridNeighbourhoods implements Neighbourhoods {
  readonly #cells: number;
  readonly #weights: Float64Array;
  readonly #isCore: Uint8Array;
  /** The row of each cell's first core point, which stands for them all. */
  readonly #leaders: Int32Array;

  constructor(
    private readonly question: Question,
    private readonly norm: Norm,
    private readonly grid: Grid,
  ) {
    const { order, starts } = grid;
    this.#cells = starts.length - 1;
    this.#weights = question.weights ? gather(question.weights, order) : new Float64Array(order.length).fill(1);
    this.#isCore = new Uint8Array(order.length);
    this.#leaders = new Int32Array(this.#cells).fill(NO_CORE);
  }

  findCores(): Int32Array {
    const { order, starts } = this.grid;
    const weights = this.#weights;
    const cursor = new StripCursor(this.grid);
    const rowIsCore = new Uint8Array(order.length);
    for (let cell = 0; cell < this.#cells; cell++) {
      let weight = 0;
      for (let point = starts[cell]; point < starts[cell + 1]; point++) weight += weights[point];
      const heavy = weight >= this.question.enough;
      for (let point = starts[cell + 1] - 1; point >= starts[cell]; point--) {
        if (weights[point] === 0 || !(heavy || this.#isDense(point, cell, cursor))) continue;
        this.#isCore[point] = rowIsCore[order[point]] = 1;
        this.#leaders[cell] = order[point];
      }
    }
    return positionsOf(rowIsCore, 1);
  }

  linkCores(): Int32Array {
    const { order, starts, strips } = this.grid;
    const leaders = this.#leaders;
    const sets = indices(order.length);
    const cursor = new StripCursor(this.grid);
    for (let cell = 0; cell < this.#cells; cell++) {
      const leader = leaders[cell];
      if (leader === NO_CORE) continue;
      for (let point = starts[cell]; point < starts[cell + 1]; point++) {
        if (this.#isCore[point] && order[point] !== leader) sets[order[point]] = leader;
      }
      for (let strip = 0; strip < strips.length; strip++) {
        if (strips[strip].from > 0) continue; // A pair of cells is left to the later of the two.
        cursor.seek(cell, strip);
        for (let other = Math.min(cell, cursor.ends[strip]) - 1; other >= cursor.firsts[strip]; other--) {
          if (leaders[other] === NO_CORE || areJoined(sets, leader, leaders[other])) continue;
          if (this.#touch(cell, other)) join(sets, leader, leaders[other]);
        }
      }
    }
    return sets;
  }

  labelBorders(labels: Int32Array): void {
    const { order, starts } = this.grid;
    const cursor = new StripCursor(this.grid);
    for (let cell = 0; cell < this.#cells; cell++) {
      for (let point = starts[cell]; point < starts[cell + 1]; point++) {
        if (!this.#isCore[point]) labels[order[point]] = this.#lowestLabelNear(point, cell, cursor, labels);
      }
    }
  }

  #isDense(point: number, cell: number, cursor: StripCursor): boolean {
    const { starts, strips } = this.grid;
    let weight = 0;
    for (let strip = 0; strip < strips.length; strip++) {
      cursor.seek(cell, strip);
      for (let other = starts[cursor.firsts[strip]], end = starts[cursor.ends[strip]]; other < end; other++) {
        weight += +this.#areNear(point, other) * this.#weights[other];
        if (weight >= this.question.enough) return true;
      }
    }
    return false;
  }

  #lowestLabelNear(point: number, cell: number, cursor: StripCursor, labels: Int32Array): number {
    const leaders = this.#leaders;
    let lowest = NOISE;
    for (let strip = 0; strip < this.grid.strips.length; strip++) {
      cursor.seek(cell, strip);
      for (let other = cursor.firsts[strip]; other < cursor.ends[strip]; other++) {
        if (leaders[other] === NO_CORE) continue;
        const label = labels[leaders[other]];
        if ((lowest === NOISE || label < lowest) && this.#nearsCoreIn(point, other)) lowest = label;
      }
    }
    return lowest;
  }

  /** Whether a core point of one cell is within eps of a core point of the other. */
  #touch(cell: number, other: number): boolean {
    const { starts } = this.grid;
    const otherSize = starts[other + 1] - starts[other];
    let budget = PAIRS_PER_POINT * (starts[cell + 1] - starts[cell] + otherSize);
    for (let point = starts[cell]; point < starts[cell + 1]; point++, budget -= otherSize) {
      if (budget < 0) return this.#touchByTree(cell, other);
      if (this.#isCore[point] && this.#nearsCoreIn(point, other)) return true;
    }
    return false;
  }

  #touchByTree(cell: number, other: number): boolean {
    const { sorted, starts } = this.grid;
    const coresOf = (at: number) =>
      positionsOf(this.#isCore.subarray(starts[at], starts[at + 1]), 1).map((point) => point + starts[at]);
    const queries = coresOf(cell);
    const reach = new Float64Array(queries.length).fill(this.question.reach);
    const stopAtFirst = () => {
      reach.fill(FINISHED);
      return false;
    };
    const tree = buildKdTree(this.norm, takeMatrixRows(sorted, coresOf(other)), LEAF_SIZE);
    treeSearch({ ...tree, space: this.question.space }, sorted)(queries, { reach, offer: stopAtFirst });
    return reach[0] === FINISHED;
  }

  #nearsCoreIn(point: number, cell: number): boolean {
    const { starts } = this.grid;
    for (let other = starts[cell]; other < starts[cell + 1]; other++) {
      if (this.#isCore[other] && this.#areNear(point, other)) return true;
    }
    return false;
  }

  #areNear(a: number, b: number): boolean {
    const { cols, data } = this.grid.sorted;
    return denseKey(this.norm, data, a * cols, data, b * cols, cols) <= this.question.reach;
  }
}
