// PageRank in its plainest form: hand each node's rank out along its edges, again and again, until nothing moves.

type Edge = [from: number, to: number, weight?: number];

/** Nodes are numbered from 0. `restart` says where a random walk starts again, and adds up to 1. */
export function pageRank(
  nodes: number,
  edges: Edge[],
  { damping = 0.85, restart = Array<number>(nodes).fill(1 / nodes), rounds = 1000 } = {},
): number[] {
  const outWeights = Array<number>(nodes).fill(0);
  for (const [from, , weight = 1] of edges) outWeights[from] += weight;

  let ranks = restart;
  for (let round = 0; round < rounds; round++) {
    const onDeadEnds = ranks.reduce((total, rank, node) => total + (outWeights[node] === 0 ? rank : 0), 0);
    const next = restart.map((share) => (1 - damping + damping * onDeadEnds) * share);
    for (const [from, to, weight = 1] of edges) {
      if (weight > 0) next[to] += damping * ranks[from] * (weight / outWeights[from]);
    }
    const change = next.reduce((total, rank, node) => total + Math.abs(rank - ranks[node]), 0);
    ranks = next;
    if (change < 1e-13) break;
  }
  return ranks;
}

if (process.argv[1] === import.meta.filename) {
  const edges: Edge[] = [
    [0, 1],
    [0, 2],
    [1, 2],
    [2, 0],
    [3, 2],
  ];
  console.table(pageRank(4, edges));
}
