export type { EdgeColumns, EdgeRow, Edges } from "./edges.js";
export { type Graph, type GraphOptions, graph } from "./graph.js";
export type { PageRankOptions } from "./options.js";
export { pageRank } from "./pagerank.js";
export { parts } from "./parts.js";
export type { RankedNode, Ranking } from "./ranking.js";
