/**
 * One face for the five ways to search. All of them decide by the same keys, so the choice changes only the speed.
 * An index is plain data, which threads can share.
 */
import { isSparse } from "../../data/sparse.js";
import { CHEBYSHEV } from "../distances/norms.js";
import type { Points, Space } from "../distances/space.js";
import { type BallTree, ballTreeSearch, buildBallTree } from "./ball-tree.js";
import type { Search } from "./collector.js";
import { buildKdTree, type KdTree, kdTreeSearch } from "./kd-tree.js";
import { buildPostings, type Postings, postingsSearch } from "./postings.js";
import { buildScan, type Scan, scanSearch } from "./scan.js";
import type { SearchSettings } from "./settings.js";
import { buildTiles, type Tiles, tileSearch } from "./tiles.js";

/** Every kind has `order`: its rows, listed so that neighbours tend to be close together. */
export type NeighbourIndex = (KdTree | BallTree | Tiles | Postings | Scan) & { readonly space: Space };

/** Beyond this many columns a k-d tree opens so many leaves that the tiles are quicker. */
const MAX_TREE_COLUMNS = 5;

export function buildIndex(space: Space, points: Points, settings: SearchSettings): NeighbourIndex {
  return { ...buildStructure(space, points, settings), space };
}

/** `queries` must be sparse exactly when the index's points are. */
export function searchOf(index: NeighbourIndex, queries: Points): Search {
  const { space } = index;
  if (index.kind === "scan") return scanSearch(space, index, queries);
  if (isSparse(queries)) {
    if (index.kind === "postings") return postingsSearch(space, index, queries);
  } else {
    if (index.kind === "kd_tree") return kdTreeSearch(index, queries);
    if (index.kind === "ball_tree") return ballTreeSearch(space, index, queries);
    if (index.kind === "tiles") return tileSearch(space, index, queries);
  }
  throw new TypeError("Dense points cannot be compared with sparse ones.");
}

function buildStructure(space: Space, points: Points, { algorithm, leafSize }: SearchSettings) {
  const { norm } = space;
  if (isSparse(points)) {
    const sums = norm !== undefined && norm !== CHEBYSHEV;
    return sums ? buildPostings(norm, points) : buildScan(points);
  }
  if (algorithm === "ball_tree") return buildBallTree(space, points, leafSize);
  if (norm === undefined) return buildScan(points);
  const useTree = algorithm === "auto" ? points.cols <= MAX_TREE_COLUMNS : algorithm === "kd_tree";
  return useTree ? buildKdTree(norm, points, leafSize) : buildTiles(norm, points);
}
