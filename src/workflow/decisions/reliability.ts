/** How often rows with about the same score were of the class. */
import { FloatOrder } from "../../compute/float-order.js";
import { gather, sum } from "../../data/vector.js";
import { weightedMean } from "../../evaluation/regression.js";
import type { Sample } from "./curves.js";

export interface Band {
  /** The rows in it, or their weight. */
  readonly rows: number;
  /** Their mean score. */
  readonly score: number;
  /** The share of them that were of the class. */
  readonly share: number;
}

const MOST_BANDS = 10;
/** The share of fewer rows says little. */
const FEWEST_BAND_ROWS = 10;

/** Bands of about as many rows each, from the lowest scores up. Equal scores stay together. */
export function reliabilityBands({ scores, hits, weights }: Sample): Band[] {
  const order = new FloatOrder(scores.length).of(scores);
  const size = Math.max(FEWEST_BAND_ROWS, Math.ceil(order.length / MOST_BANDS));
  const bands: Band[] = [];
  for (let start = 0, end = 0; start < order.length; start = end) {
    end = start + size;
    while (end < order.length && scores[order[end]] === scores[order[end - 1]]) end++;
    if (order.length - end < size / 2) end = order.length;
    const rows = order.subarray(start, end);
    const within = gather(weights, rows);
    const share = weightedMean(Float64Array.from(gather(hits, rows)), within);
    bands.push({ rows: sum(within), score: weightedMean(gather(scores, rows), within), share });
  }
  return bands;
}
