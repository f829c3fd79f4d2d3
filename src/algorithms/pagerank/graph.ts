/** A graph with named nodes, and its edges in typed arrays. */
import * as v from "valibot";
import type { Name } from "../../compute/numbering.js";
import { DataError, quote } from "../../data/errors.js";
import { described, flag, type Given, option, parseOptions } from "../../data/options.js";
import { type Edges, isList, numberEdges } from "./edges.js";
import { type Links, layOut } from "./fast/links.js";

function graphOptions<N extends Name>() {
  const names = described(v.custom<ArrayLike<N>>(isList), "an array of strings or numbers");
  return {
    directed: option("If false, each edge runs both ways.", flag(), true),
    nodes: option("Nodes to list first, in this order. It is how a node with no edges gets in.", names, []),
  };
}

export type GraphOptions<N extends Name = Name> = Given<ReturnType<typeof graphOptions<N>>>;

export const GRAPH = { summary: "Lays edges out as a graph, which can be ranked many times.", options: graphOptions };

/** Nodes and edges, laid out so that they can be ranked many times. */
export class Graph<N extends Name = Name> {
  constructor(
    /** Those of the `nodes` option, then the rest in order of first appearance. */
    readonly nodes: readonly N[],
    /** False if each edge runs both ways. */
    readonly directed: boolean,
    /** As given: parallel edges count separately, and an undirected edge counts once. */
    readonly edgeCount: number,
    /** @internal */
    readonly links: Links,
  ) {}

  /** Each edge once, in no particular order. */
  *edges(): IterableIterator<[from: N, to: N, weight: number]> {
    const { sources, targets, weights, chunkNodes, chunkLinks } = this.links;
    for (let link = 0, chunk = 0; link < sources.length; link++) {
      while (link === chunkLinks[chunk + 1]) chunk++;
      const [from, to] = [sources[link], chunkNodes[chunk] + targets[link]];
      if (this.directed || from <= to) yield [this.nodes[from], this.nodes[to], weights?.[link] ?? 1];
    }
  }
}

/** Builds a graph from `[from, to, weight?]` rows or `{ from, to, weight? }` columns. Parallel edges add up. */
export function graph<N extends Name>(edges: Edges<N>, options?: GraphOptions<N>): Graph<N> {
  const { directed, nodes } = parseOptions("graph", v.strictObject(graphOptions<N>()), options);
  const numbered = numberEdges(edges, nodes);
  const links = layOut(numbered, directed);
  const tooHeavy = links.outWeights.indexOf(Infinity);
  if (tooHeavy >= 0) {
    throw new DataError(`The weights out of ${quote(numbered.nodes[tooHeavy])} add up to Infinity. Scale them down.`);
  }
  return new Graph(numbered.nodes, directed, numbered.from.length, links);
}
