/**
 * Shallow trees, taken by 128 rows at once. Each cell is placed among its column's thresholds once for the whole forest,
 * which gives every split the set of rows that are above it, as one vector of bits. A split then parts its node's rows
 * in two instructions, and a row's eight branches make a byte that looks up its leaf.
 *
 * The leaves and the order of their sum are the Ensemble's, so the totals are the same to the bit.
 */
import { firstAtLeast } from "../../../compute/bisect.js";
import { groupBy } from "../../../compute/grouping.js";
import { rowSetsKernel } from "../../../compute/kernels/generated/row-sets.js";
import { scratch } from "../../../compute/kernels/workspace.js";
import { COST } from "../../../compute/threads/costs.js";
import { byRows } from "../../../compute/threads/share.js";
import { rowTask } from "../../../compute/threads/team.js";
import { type Matrix, matrix } from "../../../data/matrix.js";
import { gather, indices, positionsWhere } from "../../../data/vector.js";
import type { Ensemble } from "../../trees/ensemble.js";
import { depthOf, LEAF, THRESHOLD } from "../../trees/tree.js";

// These match the kernel.
const SET_BYTES = 16;
const LEVELS = 8;
const PATHS = 2 ** LEVELS;
const BLOCK_ROWS = 128;
const TREES_TOGETHER = 4;
const SPLIT_WORDS = 4;

/** Fewer rows are walked before the tables are built. */
const MIN_ROWS = 2048;
/** The tables of more trees would not stay in the cache. */
const MAX_TREES = 2048;
const CHUNK_ROWS = 32 * BLOCK_ROWS;
/** The sets are: no rows; each node of the tree in hand, the root first; then each column's. */
const NO_ROWS = 0;
const ROOT = 1;
const firstSetOf = (starts: Int32Array, column: number) => ROOT + 2 * PATHS + starts[column] + 2 * column;

interface Tables {
  /** Column by column, each column's rising; and where each column's start. */
  readonly thresholds: Float64Array;
  readonly starts: Int32Array;
  readonly splits: Int32Array;
  readonly levelSizes: Int32Array;
  /** By tree, then by path. */
  readonly leafValues: Float64Array;
}

/** As `ensemble.totals(X).data`, by whichever way is quicker. */
export function totalsOf(ensemble: Ensemble, X: Matrix): Float64Array {
  const { rows, cols, data } = X;
  const { roots, routes } = ensemble;
  if (rows < MIN_ROWS || roots.length > MAX_TREES || !areShallowAndNumeric(ensemble)) return ensemble.totals(X).data;
  const tests = positionsWhere(routes.kinds.length, (node) => routes.kinds[node] !== LEAF);
  const { order, starts } = groupBy(gather(routes.columns, tests), cols);
  const counts = indices(cols).map((column) => starts[column + 1] - starts[column]);
  const searchSteps = counts.reduce((steps, count) => steps + (count && 2 + Math.log2(count)), 0);
  if (searchSteps > roots.length * LEVELS) return ensemble.totals(X).data;
  const thresholds = gather(routes.thresholds, gather(tests, order));
  for (const [column, count] of counts.entries())
    if (count > 1) thresholds.subarray(starts[column], starts[column + 1]).sort();
  const ms = rows * ((searchSteps + 2 * roots.length) * COST.rowSetStep);
  const input = { tables: tablesOf(ensemble, thresholds, starts), X: matrix(rows, cols, data) };
  return byRows(rowSetsTask, input, { rows, chunkRows: CHUNK_ROWS, ms, outputs: { totals: [Float64Array, rows] } })
    .totals;
}

export const rowSetsTask = /* @__PURE__ */ rowTask(
  "isolation-forest/score",
  ({ tables, X, totals }: { tables: Tables; X: Matrix; totals: Float64Array }) => {
    const { starts } = tables;
    const { kernel, ...space } = scratch(rowSetsKernel, {
      sets: [Uint8Array, firstSetOf(starts, X.cols) * SET_BYTES], // At address 0.
      thresholds: [Float64Array, tables.thresholds.length],
      splits: [Int32Array, tables.splits.length],
      levelSizes: [Int32Array, tables.levelSizes.length],
      leafValues: [Float64Array, tables.leafValues.length],
      cells: [Float64Array, BLOCK_ROWS * X.cols],
      paths: [Uint8Array, TREES_TOGETHER * BLOCK_ROWS],
      sums: [Float64Array, BLOCK_ROWS],
    });
    for (const name of ["thresholds", "splits", "levelSizes", "leafValues"] as const) space[name].set(tables[name]);
    const { sets, thresholds, levelSizes, cells, sums } = space;
    sets.fill(0, NO_ROWS * SET_BYTES, ROOT * SET_BYTES).fill(0xff, ROOT * SET_BYTES, (ROOT + 1) * SET_BYTES);
    const [cellsAt, thresholdsAt] = [cells.byteOffset, thresholds.byteOffset];
    return (start, end) => {
      for (let row = start; row < end; row += BLOCK_ROWS) {
        const rows = Math.min(BLOCK_ROWS, end - row);
        cells.set(X.data.subarray(row * X.cols, (row + rows) * X.cols));
        for (let column = 0; column < X.cols; column++) {
          const [count, set] = [starts[column + 1] - starts[column], firstSetOf(starts, column) * SET_BYTES];
          if (count > 0)
            kernel.sortRows(cellsAt + 8 * column, 8 * X.cols, thresholdsAt + 8 * starts[column], count, set);
        }
        sums.fill(0);
        kernel.addLeaves(levelSizes.length / LEVELS);
        totals.set(sums.subarray(0, rows), row);
      }
    };
  },
);

function areShallowAndNumeric({ roots, routes }: Ensemble): boolean {
  const isShallow = (root: number, tree: number) => depthOf(routes, root, roots[tree + 1]) <= LEVELS;
  return routes.kinds.every((kind) => kind === LEAF || kind === THRESHOLD) && roots.every(isShallow);
}

function tablesOf(ensemble: Ensemble, thresholds: Float64Array, starts: Int32Array): Tables {
  const { roots, routes } = ensemble;
  const { kinds, firstChild } = routes;
  // The trees that make up the number have no split, and add 0.
  const trees = Math.ceil(roots.length / TREES_TOGETHER) * TREES_TOGETHER;
  const [levelSizes, leafValues] = [new Int32Array(trees * LEVELS), new Float64Array(trees * PATHS)];
  const splits = new Int32Array(thresholds.length * SPLIT_WORDS);
  const [depths, paths] = [new Uint8Array(kinds.length), new Uint8Array(kinds.length)];
  for (let node = 0, tree = -1, at = 0; node < kinds.length; node++) {
    if (node === roots[tree + 1]) tree++;
    if (kinds[node] === LEAF) {
      leafValues[tree * PATHS + paths[node]] = ensemble.answerAt(node)[0];
      continue;
    }
    const [child, depth] = [firstChild[node], depths[node]];
    depths[child] = depths[child + 1] = depth + 1;
    paths[child] = paths[node];
    paths[child + 1] = paths[node] | (1 << depth);
    levelSizes[tree * LEVELS + depth]++;
    const column = routes.columns[node];
    const firstSet = firstSetOf(starts, column);
    const rank = firstAtLeast(thresholds, routes.thresholds[node], starts[column], starts[column + 1]) - starts[column];
    splits[at++] = ROOT + node - roots[tree];
    splits[at++] = ROOT + child - roots[tree];
    splits[at++] = firstSet + 2 + rank;
    splits[at++] = routes.gapBranches[node] === 1 ? firstSet : NO_ROWS;
  }
  return { thresholds, starts, splits: splits.map((set) => set * SET_BYTES), levelSizes, leafValues };
}
