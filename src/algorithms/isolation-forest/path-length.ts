/** From path lengths to the score. */

const EULER_GAMMA = 0.5772156649015329;
/** A mean of equal lengths can miss them by this share, which must not carry a row over the threshold of 0.5. */
const ROUNDING = 1e-12;

/** c(n): the mean path length in a random tree of n rows, with ln(i) + γ for the harmonic number, as in the paper. */
export function usualPathLength(rows: number): number {
  return rows <= 2 ? rows - 1 : 2 * (Math.log(rows - 1) + EULER_GAMMA) - (2 * (rows - 1)) / rows;
}

/** The paper's score, from 0 to 1. `usual` is c of the sample's size. */
export function anomalyScore(meanPathLength: number, usual: number): number {
  return Math.abs(meanPathLength - usual) <= ROUNDING * usual ? 0.5 : Math.exp(-Math.LN2 * (meanPathLength / usual));
}
