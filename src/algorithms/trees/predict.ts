import { type Matrix, matrix } from "../../data/matrix.js";
import { argMax, indices } from "../../data/vector.js";
import { descend, shareAmongChildren } from "./descend.js";
import { blockRows, Walker } from "./fast/walker.js";
import { type WalkingTable, walkingTable } from "./fast/walking-table.js";
import { LEAF, type Tree, valueWidth } from "./tree.js";

/** Readying a walker takes as long as this many lone descents, and one more for each NODES_PER_DESCENT of its nodes. */
const MIN_WALKED_DESCENTS = 64;
const NODES_PER_DESCENT = 64;

const tables = new WeakMap<Tree, WalkingTable>();
const knownClasses = new WeakMap<Tree, Int32Array>();

/** Where `descend` takes each row. `checkCells` is called unless the walk has shown that no cell is infinite. */
export function stopsOf(tree: Tree, features: Matrix, checkCells?: () => void): Int32Array {
  const { rows, cols, data } = features;
  const stops = new Int32Array(rows);
  if (rows < MIN_WALKED_DESCENTS + tree.kinds.length / NODES_PER_DESCENT) {
    checkCells?.();
    for (let row = 0; row < rows; row++) stops[row] = descend(tree, data, row * cols);
    return stops;
  }
  const table = tables.get(tree) ?? walkingTable(tree);
  tables.set(tree, table);
  const walker = new Walker(table, cols);
  for (let start = 0, size = blockRows(cols); start < rows; start += size) {
    const end = Math.min(start + size, rows);
    walker.load(features, start, end);
    if (walker.hasInfinity()) checkCells?.();
    stops.set(walker.walk(0, 1).subarray(0, end - start), start);
  }
  return stops;
}

/** For each row, the class shares or the mean at its leaf, or their weighted mean over its leaves. */
export function valuesAt(tree: Tree, { rows, cols, data }: Matrix, stops: Int32Array): Matrix {
  const { values, kinds } = tree;
  const width = valueWidth(tree);
  const predicted = new Float64Array(rows * width);
  for (let row = 0, to = 0; row < rows; row++, to += width) {
    const stop = stops[row];
    if (kinds[stop] === LEAF) {
      for (let at = 0; at < width; at++) predicted[to + at] = values[stop * width + at];
      continue;
    }
    const arrivals = [{ node: stop, share: 1 }];
    for (const { node: from, share } of arrivals) {
      const node = descend(tree, data, row * cols, from);
      if (kinds[node] !== LEAF) for (const child of shareAmongChildren(tree, { node, share })) arrivals.push(child);
      else for (let at = 0; at < width; at++) predicted[to + at] += share * values[node * width + at];
    }
  }
  return matrix(rows, width, predicted);
}

/** Each node's likeliest class. */
export function classesByNode(tree: Tree): Int32Array {
  const width = valueWidth(tree);
  const classAt =
    knownClasses.get(tree) ??
    indices(tree.kinds.length).map((node) => argMax(tree.values, node * width, (node + 1) * width));
  knownClasses.set(tree, classAt);
  return classAt;
}
