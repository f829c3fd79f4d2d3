/**
 * One face for the five ways to search. All of them decide by the same keys, so the choice changes only the speed.
 * An index is plain data, which threads can share.
 */
import type { Matrix } from "../../data/matrix.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import { indices } from "../../data/vector.js";
import { MANHATTAN, SQUARED } from "../geometry/norms.js";
import type { Points } from "../geometry/points.js";
import { type KeyFunction, keyFunction, type Space } from "../geometry/space.js";
import { FINISHED, measure, type Search } from "./collector.js";
import type { SearchSettings } from "./options.js";
import { buildPostings, postingsSearch } from "./postings.js";
import { buildTiles, tileSearch } from "./tiles.js";
import { buildBallTree, buildKdTree, treeSearch } from "./trees.js";

/** Every kind has `points`, and `order`: their rows, listed so that neighbours tend to be close together. */
export type NeighbourIndex = ReturnType<typeof buildStructure> & { readonly space: Space };

/** Beyond this many columns a k-d tree opens so many leaves that the tiles are quicker. */
const MAX_TREE_COLUMNS = 5;
/** In a scan, a batch of queries meets this many rows at a time, while they are in the cache. */
const SCAN_ROWS = 256;

export function buildIndex(space: Space, points: Points, settings: SearchSettings): NeighbourIndex {
  return { ...buildStructure(space, points, settings), space };
}

function buildStructure(space: Space, points: Points, { algorithm, leafSize }: SearchSettings) {
  const { norm } = space;
  const scan = () => ({ kind: "scan", points, order: indices(points.rows) }) as const;
  if (isSparse(points)) return norm === SQUARED || norm === MANHATTAN ? buildPostings(norm, points) : scan();
  if (algorithm === "ball_tree") return buildBallTree(space, points, leafSize);
  if (norm === undefined) return scan();
  const useTree = algorithm === "auto" ? points.cols <= MAX_TREE_COLUMNS : algorithm === "kd_tree";
  return useTree ? buildKdTree(norm, points, leafSize) : buildTiles(norm, points);
}

/** `queries` must be sparse exactly when the index's points are. */
export function searchOf(index: NeighbourIndex, queries: Points): Search {
  const key = keyFunction(index.space, queries, index.points);
  switch (index.kind) {
    case "scan":
      return scanSearch(key, index.points.rows);
    case "postings":
      return postingsSearch(key, index, queries as SparseMatrix);
    case "tiles":
      return tileSearch(key, index, queries as Matrix);
    case "kd_tree":
    case "ball_tree":
      return treeSearch(index, queries as Matrix);
  }
}

/** Every query against every row: for metrics that promise nothing that an index could use. */
function scanSearch(key: KeyFunction, rows: number): Search {
  return (batch, collector) => {
    for (let group = 0, start = 0; start < rows; group++, start += SCAN_ROWS) {
      const end = Math.min(start + SCAN_ROWS, rows);
      for (let slot = 0; slot < batch.length; slot++) {
        if (collector.reach[slot] === FINISHED || collector.skipsGroup?.(slot, group, start, end)) continue;
        for (let row = start; row < end; row++) measure(key, collector, slot, batch[slot], row);
      }
    }
  };
}
