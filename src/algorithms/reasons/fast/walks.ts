/**
 * Takes a block of rows through every split, depth first, so that only the splits on one path hold any state. Rows do
 * not affect each other, so neither blocks nor threads change a digit.
 */
import { shapleyKernel } from "../../../compute/kernels/generated/shapley.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import { gaussLegendre } from "../../../compute/quadrature.js";
import { COST } from "../../../compute/threads/costs.js";
import { byRows } from "../../../compute/threads/share.js";
import { rowTask } from "../../../compute/threads/team.js";
import { type Matrix, matrix } from "../../../data/matrix.js";
import { isListed } from "../../trees/descend.js";
import { SUBSET, THRESHOLD } from "../../trees/tree.js";
import type { Splits } from "../splits.js";

/** Enough rows to hide the cost of a call to the kernel, and few enough for the lowest splits to stay in the cache. */
const BLOCK_ROWS = 64;
/** Very deep trees and very many columns get fewer rows, to keep a block within this many numbers. */
const BLOCK_CELLS = 2 ** 21;
/** The numbers that the kernel keeps for a pair of rows, at one depth and point. */
const FLOW = 8;

interface Job {
  readonly splits: Splits;
  readonly features: Matrix;
  readonly values: Float64Array;
}

const pointsFor = (width: number) => Math.ceil(width / 2);

/** A row for each row, and a column for each player. */
export function shapleyValues(splits: Splits, { rows, cols, data }: Matrix): Matrix {
  const { ends, widths, playerCount } = splits;
  const steps = ends.reduce((total, end, tree) => total + (end - (ends[tree - 1] ?? 0)) * pointsFor(widths[tree]), 0);
  const { values } = byRows(
    shapleyTask,
    { splits, features: { rows, cols, data } },
    {
      rows,
      chunkRows: BLOCK_ROWS,
      ms: rows > BLOCK_ROWS ? rows * steps * COST.shapleyStep : 0,
      outputs: { values: [Float64Array, rows * playerCount] },
    },
  );
  return matrix(rows, playerCount, values);
}

export const shapleyTask = /* @__PURE__ */ rowTask("reasons/shapley", (job: Job) => {
  const block = new Block(job.splits);
  return (start, end) => {
    for (let row = start; row < end; row += block.rows) block.explain(job, row, Math.min(row + block.rows, end));
  };
});

class Block {
  readonly rows: number;
  readonly #space;
  readonly #splits: Splits;
  readonly #rules = new Map<number, ReturnType<typeof gaussLegendre>>();
  /** The splits whose subtrees are not done yet, by depth. */
  readonly #path: Int32Array;

  constructor(splits: Splits) {
    const most = (values: Int32Array) => values.reduce((a, b) => Math.max(a, b), 0);
    const [depths, points] = [(most(splits.branches) >> 1) + 2, pointsFor(most(splits.widths))];
    const pairs = Math.floor(BLOCK_CELLS / 2 / (splits.playerCount + depths * (4 * points + 2)));
    const rows = Math.min(2 * Math.max(pairs, 1), BLOCK_ROWS);
    this.rows = rows;
    this.#splits = splits;
    this.#path = new Int32Array(depths);
    this.#space = scratch(shapleyKernel, {
      points: [Float64Array, 2 * points],
      own: [Float64Array, rows],
      totals: [Float64Array, splits.playerCount * rows],
      odds: [Float64Array, 2 * depths * rows],
      flows: [Float64Array, (FLOW * depths * points * rows) / 2],
    });
  }

  explain({ features, values }: Job, start: number, end: number): void {
    const { ends, widths, playerCount } = this.#splits;
    const { totals, odds, own } = this.#space;
    totals.fill(0);
    own.fill(0); // An odd row's partner is worked out too.
    odds.fill(1, 0, this.rows);
    for (let tree = 0; tree < ends.length; tree++) {
      this.#addTree(tree > 0 ? ends[tree - 1] : 0, ends[tree], pointsFor(widths[tree]), features, start, end);
    }
    for (let row = start; row < end; row++) {
      for (let player = 0; player < playerCount; player++) {
        values[row * playerCount + player] = totals[player * this.rows + row - start];
      }
    }
  }

  #addTree(first: number, last: number, points: number, features: Matrix, start: number, end: number): void {
    const { shares, players, branches, earlier, leaves } = this.#splits;
    const { kernel, own } = this.#space;
    const path = this.#path;
    this.#startFromRoot(points, end - start);
    for (let split = first; split < last; split++) {
      let depth = branches[split] >> 1;
      path[depth] = split;
      ownShares(this.#splits, split, features, start, end, own);
      kernel.descend(shares[split], branches[split], earlier[split]);
      for (const next = split + 1 < last ? branches[split + 1] >> 1 : 0; depth >= next; depth--) {
        const done = path[depth];
        kernel.ascend(leaves[2 * done], leaves[2 * done + 1], branches[done], players[done]);
      }
    }
  }

  /** The root's reach is each point's weight, so that the parts add up to the integral. */
  #startFromRoot(count: number, rows: number): void {
    const { kernel, points, flows } = this.#space;
    const rule = this.#rules.get(count) ?? gaussLegendre(count);
    this.#rules.set(count, rule);
    for (let point = 0; point < count; point++) {
      points[2 * point] = points[2 * point + 1] = rule.points[point];
      for (let at = FLOW * point; at < FLOW * count * Math.ceil(rows / 2); at += FLOW * count)
        flows[at] = flows[at + 1] = rule.weights[point];
    }
    kernel.useShape(count, rows, this.rows);
  }
}

/** How much of each row goes left. */
function ownShares(splits: Splits, split: number, features: Matrix, start: number, end: number, own: Float64Array) {
  const { cols, data } = features;
  const kind = splits.kinds[split];
  const threshold = splits.thresholds[split];
  const gapShare = splits.gapShares[split];
  const least = kind === THRESHOLD ? -Infinity : 0; // An unseen category has a negative code.
  for (let row = 0, at = start * cols + splits.columns[split]; row < end - start; row++, at += cols) {
    const cell = data[at];
    if (!(cell >= least)) own[row] = gapShare;
    else own[row] = kind === SUBSET ? +isListed(splits.subsets, threshold | 0, cell) : +(cell <= threshold);
  }
}
