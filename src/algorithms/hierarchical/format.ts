/** What a saved tree of merges must hold. */
import * as v from "valibot";
import { savedSearch } from "../../compute/neighbours/search-model.js";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { integer } from "../../data/options.js";
import { savedFloats, savedInts } from "../../data/saved-parts.js";
import type { HierarchyState } from "./merge-tree.js";
import { AgglomerativeClusteringModel } from "./model.js";
import { agglomerativeOptions } from "./options.js";

export function formats(): ModelFormat[] {
  const linkage = agglomerativeOptions().linkage.wrapped;
  const state = v.pipe(
    savedSearch({ linkage, nClusters: integer({ min: 1 }), children: savedInts, distances: savedFloats }),
    v.check((saved) => isTree(saved), "the merges do not make a tree over the rows"),
    v.check(({ nClusters, rows }) => nClusters <= rows.rows, "there are more clusters than rows"),
  );
  return [modelFormat("agglomerativeClustering", state, (saved) => new AgglomerativeClusteringModel(saved))];
}

/** Each node is merged once, after it is made, and the heights never fall. */
function isTree({ children, distances, rows: { rows } }: HierarchyState): boolean {
  if (distances.length !== rows - 1 || children.length !== 2 * distances.length) return false;
  const isMerged = new Uint8Array(2 * rows);
  return (
    children.every((node, at) => node >= 0 && node < rows + (at >> 1) && isMerged[node]++ === 0) &&
    distances.every((height, merge) => height >= (distances[merge - 1] ?? 0))
  );
}
