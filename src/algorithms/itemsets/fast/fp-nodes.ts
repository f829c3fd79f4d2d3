/** Makes paths into the nodes of an FP-tree, and counts the items above them. Both are records of four integers. */
import { withRoom } from "../../../compute/growing.js";
import type { Lists } from "../baskets.js";

/** Where a path's items, or a node's ancestors, lie among the tree's members. */
export const FROM = 0;
export const TO = 1;
/** How many baskets it stands for. */
export const COUNT = 2;
/** The sum of a hash of those baskets' numbers. Itemsets that are in the same baskets have the same sum. */
export const MARK = 3;
export const FIELDS = 4;

/** An item's records run from `firsts[item]` up to `ends[item]`. */
export interface Nodes {
  /** The items of every path, rarest first. */
  members: Int32Array;
  records: Int32Array;
  firsts: Int32Array;
  ends: Int32Array;
}

/** Items in rising order, with a count for each. */
export interface Extensions {
  readonly items: number[];
  readonly counts: number[];
}

/** 2³² over the golden ratio, which spreads consecutive numbers evenly. */
const SPREADER = 0x9e3779b1;
const NO_PATH = -1;
/** Clearing counts in bulk is about this many times quicker than visiting them one by one. */
const BULK_SPEEDUP = 32;

export function noNodes(members: Int32Array = new Int32Array(0)): Nodes {
  return { members, records: new Int32Array(0), firsts: new Int32Array(0), ends: new Int32Array(0) };
}

export function wholeBaskets(contents: Lists): Int32Array {
  const basketCount = contents.starts.length - 1;
  const paths = new Int32Array(basketCount * FIELDS);
  for (let basket = 0, path = 0; basket < basketCount; basket++, path += FIELDS) {
    const spread = Math.imul(basket + 1, SPREADER);
    paths[path + FROM] = contents.starts[basket];
    paths[path + TO] = contents.starts[basket + 1];
    paths[path + COUNT] = 1;
    paths[path + MARK] = Math.imul(spread ^ (spread >>> 15), SPREADER);
  }
  return paths;
}

/** A node for each item of each basket. */
export function unmerged(contents: Lists, items: number): Nodes {
  const [nodes, paths] = [noNodes(contents.members), wholeBaskets(contents)];
  makeRoom(nodes, contents.members.length, items);
  for (let path = 0; path < paths.length; path += FIELDS) addBranch(nodes, paths, path, 0);
  return nodes;
}

/** Records of paths, with the scratch space for merging them. */
export function mergeSpace(paths: Int32Array, mostItems: number) {
  return {
    paths,
    /** The paths at a node are a linked list. */
    links: new Int32Array(paths.length / FIELDS),
    /** A stack of such lists, each as its first path and its depth. */
    pending: new Int32Array((2 * paths.length) / FIELDS),
    /** While a list is dealt out: the new list for each item, and the items that have one. */
    listOf: new Int32Array(mostItems).fill(NO_PATH),
    childItems: new Int32Array(mostItems),
  };
}

/** All the paths that reach a node move on to its children together, so a child is never searched for. */
export function mergePaths(space: ReturnType<typeof mergeSpace>, pathCount: number, items: number, nodes: Nodes): void {
  const { paths, links, pending, listOf, childItems } = space;
  makeRoom(nodes, pathCount > 0 ? paths[(pathCount - 1) * FIELDS + TO] : 0, items);
  const { members, records, ends } = nodes;
  for (let path = 0; path < pathCount; path++) links[path] = path - 1;
  pending[0] = pathCount - 1;
  pending[1] = 0;
  for (let size = 2; size > 0; ) {
    // Deal a list out by its paths' items at this depth, with a node for each item.
    const depth = pending[--size] + 1;
    let children = 0;
    for (let path = pending[--size], next = path; path !== NO_PATH; path = next) {
      next = links[path];
      const record = path * FIELDS;
      const at = paths[record + TO] - depth;
      if (at < paths[record + FROM]) continue;
      const item = members[at];
      if (listOf[item] === NO_PATH) {
        childItems[children++] = item;
        addNode(nodes, item, at, paths, record);
      } else {
        records[ends[item] - FIELDS + COUNT] += paths[record + COUNT];
        records[ends[item] - FIELDS + MARK] += paths[record + MARK];
      }
      links[path] = listOf[item];
      listOf[item] = path;
    }
    for (let child = 0; child < children; child++) {
      const first = listOf[childItems[child]];
      listOf[childItems[child]] = NO_PATH;
      if (links[first] === NO_PATH) {
        addBranch(nodes, paths, first * FIELDS, depth);
      } else {
        pending[size++] = first;
        pending[size++] = depth;
      }
    }
  }
}

/** An item has at most a node for each time that it occurs. */
function makeRoom(nodes: Nodes, memberCount: number, items: number): void {
  nodes.records = withRoom(nodes.records, memberCount * FIELDS);
  nodes.firsts = withRoom(nodes.firsts, items);
  nodes.ends = withRoom(nodes.ends, items).fill(0, 0, items);
  const { members, firsts, ends } = nodes;
  for (let at = 0; at < memberCount; at++) ends[members[at]] += FIELDS;
  for (let item = 0, first = 0; item < items; item++) {
    firsts[item] = first;
    first += ends[item];
    ends[item] = firsts[item];
  }
}

/** A path that is alone at a node shares nothing below it. */
function addBranch(nodes: Nodes, paths: Int32Array, path: number, depth: number): void {
  for (let at = paths[path + TO] - depth - 1; at >= paths[path + FROM]; at--) {
    addNode(nodes, nodes.members[at], at, paths, path);
  }
}

function addNode({ records, ends }: Nodes, item: number, at: number, paths: Int32Array, path: number): void {
  const node = ends[item];
  ends[item] = node + FIELDS;
  records[node + FROM] = at + 1;
  records[node + TO] = paths[path + TO];
  records[node + COUNT] = paths[path + COUNT];
  records[node + MARK] = paths[path + MARK];
}

/**
 * The items above an item's nodes that reach `minCount`. `tally` is all zeros before and after, and the time depends
 * on how many items are met, not on how many there are.
 */
export function frequentAbove(nodes: Nodes, item: number, minCount: number, tally: Int32Array): Extensions {
  const { members, records, firsts, ends } = nodes;
  const items: number[] = [];
  let visits = 0;
  for (let node = firsts[item], end = ends[item]; node < end; node += FIELDS) {
    const to = records[node + TO];
    const weight = records[node + COUNT];
    visits += to - records[node + FROM];
    for (let at = records[node + FROM]; at < to; at++) {
      const above = members[at];
      const count = tally[above] + weight;
      tally[above] = count;
      // Just past the threshold, in one comparison that is nearly always false.
      if ((count - minCount) >>> 0 < weight) items.push(above);
    }
  }
  if (items.length > 1) items.sort((a, b) => a - b);
  const counts = items.map((above) => tally[above]);
  if (visits * BULK_SPEEDUP >= item) tally.fill(0, 0, item);
  else {
    for (let node = firsts[item]; node < ends[item]; node += FIELDS) {
      for (let at = records[node + FROM]; at < records[node + TO]; at++) tally[members[at]] = 0;
    }
  }
  return { items, counts };
}
