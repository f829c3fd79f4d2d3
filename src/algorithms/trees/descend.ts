/** Taking one row down a tree. */
import { firstAtLeast } from "../../compute/bisect.js";
import { EVERY_BRANCH, LEAF, MULTIWAY, type Routes, THRESHOLD, type Tree } from "./tree.js";

/** The branch that a cell takes at a node, or EVERY_BRANCH. */
export function branchOf(routes: Routes, node: number, cell: number): number {
  const kind = routes.kinds[node];
  if (kind === THRESHOLD) return Number.isNaN(cell) ? routes.gapBranches[node] : +(cell > routes.thresholds[node]);
  if (!(cell >= 0)) return routes.gapBranches[node];
  if (kind !== MULTIWAY) return Number(!isListed(routes.subsets, routes.thresholds[node] | 0, cell));
  return cell < routes.firstChild[node + 1] - routes.firstChild[node] ? cell | 0 : routes.gapBranches[node];
}

/**
 * The leaf for the row whose cells start at `cells[offset]`. In a tree that shares gaps among branches, it may
 * instead be the node where the row has to be shared.
 */
export function descend(routes: Routes, cells: Float64Array, offset: number, from = 0): number {
  const { kinds, columns, firstChild } = routes;
  let node = from;
  while (kinds[node] !== LEAF) {
    const branch = branchOf(routes, node, cells[offset + columns[node]]);
    if (branch === EVERY_BRANCH) break;
    node = firstChild[node] + branch;
  }
  return node;
}

export interface Arrival {
  readonly node: number;
  /** How much of the row gets here. */
  readonly share: number;
}

/** Where a row that stopped at `node` goes: to each child that had training rows. */
export function shareAmongChildren({ firstChild, weights }: Tree, { node, share }: Arrival): Arrival[] {
  let total = 0;
  for (let child = firstChild[node]; child < firstChild[node + 1]; child++) total += weights[child];
  const arrivals: Arrival[] = [];
  for (let child = firstChild[node]; child < firstChild[node + 1]; child++) {
    if (weights[child] > 0) arrivals.push({ node: child, share: share * (weights[child] / total) });
  }
  return arrivals;
}

export function isListed(subsets: Int32Array, start: number, code: number): boolean {
  return subsets[firstAtLeast(subsets, code, start + 1, start + subsets[start])] === code;
}
