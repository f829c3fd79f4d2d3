/**
 * A graph's edges, laid out for passing values along them. The nodes are cut into chunks, and each chunk holds the edges
 * into its nodes, roughly in order of their source. A pass over a chunk then reads its way through memory from end to
 * end, and writes to a range that fits the cache.
 */
import type { Name } from "../../../compute/numbering.js";
import type { NumberedEdges } from "../edges.js";

/** Nodes are given by their place in the graph's `nodes`. An undirected edge is two links, unless it is a loop. */
export interface Links {
  readonly sources: Int32Array;
  /** Counted from the first node of the chunk. */
  readonly targets: Uint16Array;
  /** Absent when every edge weighs 1. */
  readonly weights?: Float64Array;
  /** Each chunk's first node and first link. Both end with the totals. */
  readonly chunkNodes: Int32Array;
  readonly chunkLinks: Int32Array;
  /** The total weight of the edges that leave each node. A dead end has 0. */
  readonly outWeights: Float64Array;
  /** The part of that which returns at once. */
  readonly loopWeights: Float64Array;
}

/** Every chunk reads all the nodes' values, so there are few; but enough to share among threads and to sweep in turn. */
const MIN_CHUNKS = 32;
/** The values of this many nodes fit a second-level cache, and their places fit 16 bits. */
const CACHED_NODES = 65_536;
/** Graphs that a student could work by hand fit in one chunk. */
const MIN_CHUNK_NODES = 64;
/** Sources are sorted into runs of 2⁹, whose values fill a page of memory; a finer order gains nothing. */
const RUN_BITS = 9;

export function layOut(edges: NumberedEdges<Name>, directed: boolean): Links {
  const nodes = edges.nodes.length;
  const nodeLinks = countLinksIn(edges, directed);
  const chunkNodes = cutIntoChunks(nodeLinks);
  const size = nodeLinks[nodes];
  const links = {
    sources: new Int32Array(size),
    targets: new Uint16Array(size),
    weights: edges.weight && new Float64Array(size),
    chunkNodes,
    chunkLinks: chunkNodes.map((node) => nodeLinks[node]),
    outWeights: new Float64Array(nodes),
    loopWeights: new Float64Array(nodes),
  };
  deal(edges, directed, links);
  sortBySource(links);
  const { sources, weights, outWeights } = links;
  for (let link = 0; link < size; link++) outWeights[sources[link]] += weights ? weights[link] : 1;
  return links;
}

/** For each node, the links into all the nodes before it. It ends with the total. */
function countLinksIn({ nodes, from, to }: NumberedEdges<Name>, directed: boolean): Int32Array {
  const before = new Int32Array(nodes.length + 1);
  for (let edge = 0; edge < to.length; edge++) {
    before[to[edge] + 1]++;
    if (!directed && from[edge] !== to[edge]) before[from[edge] + 1]++;
  }
  for (let node = 0; node < nodes.length; node++) before[node + 1] += before[node];
  return before;
}

/** Chunks hold about equal work, counted as nodes plus links. */
function cutIntoChunks(nodeLinks: Int32Array): Int32Array {
  const nodes = nodeLinks.length - 1;
  const share = (nodes + nodeLinks[nodes]) / Math.max(MIN_CHUNKS, (2 * nodes) / CACHED_NODES);
  const firstNodes = [0];
  for (let end = 1, start = 0; end <= nodes; end++) {
    const size = end - start;
    const hasShare = size + nodeLinks[end] - nodeLinks[start] >= share && size >= MIN_CHUNK_NODES;
    if (end < nodes && size < CACHED_NODES && !hasShare) continue;
    firstNodes.push(end);
    start = end;
  }
  return Int32Array.from(firstNodes);
}

/** Puts each link in the next free place of its target's chunk. */
function deal({ nodes, from, to, weight }: NumberedEdges<Name>, directed: boolean, links: Links): void {
  const { sources, targets, weights, chunkNodes, chunkLinks, loopWeights } = links;
  const chunkOf = new Uint16Array(nodes.length);
  for (let chunk = 0; chunk < chunkNodes.length - 1; chunk++) {
    chunkOf.fill(chunk, chunkNodes[chunk], chunkNodes[chunk + 1]);
  }
  const free = chunkLinks.slice();
  const addLink = (source: number, target: number, edge: number) => {
    const chunk = chunkOf[target];
    const link = free[chunk]++;
    sources[link] = source;
    targets[link] = target - chunkNodes[chunk];
    if (weights && weight) weights[link] = weight[edge];
  };
  for (let edge = 0; edge < from.length; edge++) {
    addLink(from[edge], to[edge], edge);
    if (from[edge] === to[edge]) loopWeights[from[edge]] += weight ? weight[edge] : 1;
    else if (!directed) addLink(to[edge], from[edge], edge);
  }
}

/** A counting sort of one chunk at a time, so only a chunk is ever held twice. */
function sortBySource({ sources, targets, weights, chunkLinks, outWeights }: Links): void {
  const free = new Int32Array((outWeights.length >> RUN_BITS) + 2);
  for (let chunk = 0; chunk < chunkLinks.length - 1; chunk++) {
    const [start, end] = chunkLinks.subarray(chunk);
    const [oldSources, oldTargets] = [sources.slice(start, end), targets.slice(start, end)];
    const oldWeights = weights?.slice(start, end);
    free.fill(0)[0] = start;
    for (let link = start; link < end; link++) free[(sources[link] >> RUN_BITS) + 1]++;
    for (let run = 1; run < free.length; run++) free[run] += free[run - 1];
    for (let old = 0; old < end - start; old++) {
      const link = free[oldSources[old] >> RUN_BITS]++;
      sources[link] = oldSources[old];
      targets[link] = oldTargets[old];
      if (weights && oldWeights) weights[link] = oldWeights[old];
    }
  }
}
