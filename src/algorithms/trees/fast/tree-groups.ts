/**
 * A large ensemble is unpacked, walked and handed to threads a few trees at a time. Whole, each of those steps would
 * hold another copy of every node.
 */
import { kept } from "../../../compute/kernels/kept.js";
import { columnsOf } from "../../../data/schema.js";
import { columnOfNode, type Leaves, type PackedTrees, unpackTrees } from "../packed-trees.js";
import { depthOf, type Names, type Routes } from "../tree.js";
import { Walker } from "./walker.js";
import { walkingTable } from "./walking-table.js";

/** The walking table of so many nodes fits in the scratch memory that a thread keeps. */
const GROUP_NODES = 1_750_000;

/** Its nodes are numbered from 0. */
export interface TreeGroup {
  /** The numbers of its first tree and first node in the ensemble. */
  readonly firstTree: number;
  readonly firstNode: number;
  readonly roots: Int32Array;
  readonly leaves: Leaves;
  /** Of the deepest tree. */
  readonly depth: number;
  /** Kept only by a group that is the whole ensemble. */
  readonly routes: Routes | undefined;
  readonly walker: () => Walker;
}

export function treeGroups(trees: PackedTrees, names: Names): TreeGroup[] {
  const parts = trees.nodes.length <= GROUP_NODES ? [trees] : partTrees(trees, names);
  let [firstTree, firstNode] = [0, 0];
  return parts.map((part) => {
    const group = { ...unpackGroup(part, names, parts.length === 1), firstTree, firstNode };
    firstTree += group.roots.length;
    firstNode += part.nodes.length;
    return group;
  });
}

function unpackGroup(part: PackedTrees, names: Names, isWhole: boolean) {
  const { roots, routes: unpacked, leaves } = unpackTrees(part, names);
  let depth = 0;
  for (const [at, root] of roots.entries()) depth = Math.max(depth, depthOf(unpacked, root, roots[at + 1]));
  const routes = isWhole ? unpacked : undefined;
  const table = () => walkingTable(routes ?? unpackTrees(part, names).routes, roots);
  const walker = kept(part.nodes.length, (allocate) => new Walker(table(), names.schema.width, allocate));
  return { roots, leaves, depth, routes, walker };
}

/** Views of runs of whole trees. A run ends where another tree as large as its last would not fit. */
function partTrees(trees: PackedTrees, { schema, classes }: Names): PackedTrees[] {
  const { nodes, thresholds, subsets, leafClasses, leafValues } = trees;
  const isCategory = columnsOf(schema).map(({ levels }) => levels !== undefined);
  const parts: PackedTrees[] = [];
  const end = { node: 0, threshold: 0, subset: 0, leafClass: 0, leafValue: 0 };
  for (let start = { ...end }; end.node < nodes.length; ) {
    const root = end.node;
    for (let treeEnd = root + 1; end.node < treeEnd; end.node++) {
      if (nodes[end.node] !== 0) {
        treeEnd += 2;
        if (isCategory[columnOfNode(nodes[end.node])]) end.subset += 1 + subsets[end.subset];
        else end.threshold++;
      } else if (classes) {
        const count = leafClasses[end.leafClass];
        end.leafClass += 1 + count;
        if (count > 1) end.leafValue += count;
      } else end.leafValue++;
    }
    if (end.node < nodes.length && 2 * end.node - root - start.node <= GROUP_NODES) continue;
    parts.push({
      nodes: nodes.subarray(start.node, end.node),
      thresholds: thresholds.subarray(start.threshold, end.threshold),
      subsets: subsets.subarray(start.subset, end.subset),
      leafClasses: leafClasses.subarray(start.leafClass, end.leafClass),
      leafValues: leafValues.subarray(start.leafValue, end.leafValue),
    });
    start = { ...end };
  }
  return parts;
}
