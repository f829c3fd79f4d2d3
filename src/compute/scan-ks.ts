/** Which numbers of clusters a scan tries, and which of them wins. */
import { type Ks, listKs } from "./cluster-options.js";

/** With no range given, every k up to this is tried. */
const USUAL_LAST_K = 10;
/** Beyond that, the scan goes this far past the best so far. */
const PATIENCE = 3;
const MAX_K = 50;
const MIN_ROWS_PER_CLUSTER = 4;

export interface KScan<Fit> {
  readonly ks: Ks | undefined;
  /** Where to start if `ks` is not given. */
  readonly from: number;
  readonly rows: number;
  readonly fitK: (k: number) => Fit;
  /** How much better `next` is than `best`, or a number not above 0 if it is no better. */
  readonly gain: (next: Fit, best: Fit) => number;
  /** What it takes to go beyond the usual range. Without it, a score that creeps up on shapeless data would never stop. */
  readonly clearGain: number;
  readonly onProgress?: (share: number) => void;
}

/** The best fit, the smallest k in a tie. Undefined if the rows are too few for any k. */
export function bestOfKs<Fit>({ ks, from, rows, fitK, gain, clearGain, onProgress }: KScan<Fit>): Fit | undefined {
  const planned = listKs(ks ?? { from, to: USUAL_LAST_K }, rows);
  const limit = ks ? 0 : Math.min(MAX_K, Math.floor(rows / MIN_ROWS_PER_CLUSTER));
  let best: { k: number; fit: Fit } | undefined;
  let progress = 0;
  for (const [at, k] of planned.entries()) {
    const next = fitK(k);
    const leavesUsual = !ks && k > USUAL_LAST_K && (best?.k ?? 0) <= USUAL_LAST_K;
    if (!best || gain(next, best.fit) > (leavesUsual ? clearGain : 0)) best = { k, fit: next };
    if (at === planned.length - 1 && k < Math.min(best.k + PATIENCE, limit)) planned.push(k + 1);
    progress = Math.max(progress, (at + 1) / planned.length);
    onProgress?.(progress);
  }
  return best?.fit;
}
