/** The top of a merge tree, in an order in which no lines cross. */
import { type MergeTree, nodeLabels, nodeSizes } from "./merge-tree.js";

export interface Dendrogram {
  readonly leaves: readonly {
    readonly size: number;
    /** The training row, from 0, if it is only one. */
    readonly row?: number;
    /** -1 if it holds several. */
    readonly cluster: number;
  }[];
  /** Lowest first. Node i is leaf i, and node `leaves.length + i` is what merge i made. */
  readonly merges: readonly {
    /** `first` has the earlier leaves. */
    readonly first: number;
    readonly second: number;
    readonly height: number;
    /** -1 above the cut. */
    readonly cluster: number;
  }[];
  /** How many lower merges are inside the leaves. */
  readonly leftOut: number;
  /** Halfway between the last merge that is kept and the first that is undone, if any is. */
  readonly cutHeight?: number;
}

export function dendrogramOf(tree: MergeTree, nClusters: number, maxLeaves: number): Dendrogram {
  const { children, distances } = tree;
  const rows = distances.length + 1;
  const leftOut = Math.max(0, rows - maxLeaves);
  const [sizes, clusters] = [nodeSizes(tree), nodeLabels(tree, nClusters)];
  const leafOf = new Map<number, number>();
  for (const waiting = [2 * rows - 2]; waiting.length > 0; ) {
    const node = waiting.pop() as number;
    if (node < rows + leftOut) leafOf.set(node, leafOf.size);
    else waiting.push(children[2 * (node - rows) + 1], children[2 * (node - rows)]);
  }
  const renumbered = (node: number) => leafOf.get(node) ?? node - rows - leftOut + leafOf.size;
  const kept = rows - nClusters;
  return {
    leaves: Array.from(leafOf.keys(), (node) => ({
      size: sizes[node],
      ...(node < rows && { row: node }),
      cluster: clusters[node],
    })),
    merges: Array.from(distances.subarray(leftOut), (height, at) => {
      const merge = leftOut + at;
      const [first, second] = [children[2 * merge], children[2 * merge + 1]].map(renumbered);
      return { first, second, height, cluster: clusters[rows + merge] };
    }),
    leftOut,
    ...(nClusters > 1 && { cutHeight: (distances[kept - 1] ?? 0) / 2 + distances[kept] / 2 }),
  };
}
