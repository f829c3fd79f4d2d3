/** Without restarts, rank can go round a cycle of nodes for ever. */

/** Ranks that come back this closely, for how far they move in a round, would take a billion rounds to settle. */
const SAME = 1e-9;

/**
 * Gives the earlier round whose ranks these repeat, if there is one. It keeps only the ranks of rounds 0, 1, 2, 4, 8
 * and so on (Brent's method), one of which falls in the cycle and is kept for its whole length.
 */
export function cycleFinder(start: Float64Array) {
  let kept = { round: 0, ranks: start };
  return (round: number, ranks: Float64Array, change: number): number | undefined => {
    const gap = ranks.reduce((total, rank, node) => total + Math.abs(rank - kept.ranks[node]), 0);
    if (gap < SAME * change) return kept.round;
    if (round >= 2 * kept.round) kept = { round, ranks };
    return undefined;
  };
}
