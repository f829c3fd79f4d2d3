/**
 * The strength of a column for one rare class against the rest. Over all the classes such a class hardly counts, and
 * a sample may hold few of its rows. So columns are sifted on a sample that has them, and then measured on every row.
 */
import { FloatOrder } from "../../compute/float-order.js";
import type { EncodedLabels } from "../../data/labels.js";
import { Random } from "../../data/random.js";
import { gather } from "../../data/vector.js";
import { classCounts } from "../../evaluation/positive-class.js";

/** A class is rare below this part of an even share. Of many common classes, one may honestly have its own sign. */
const RARE_PART = 1 / 3;
/** Fewer rows could fall together by luck. */
const MIN_RARE_ROWS = 10;
/** Enough of a class's rows to sift by. */
const SIFTED_RARE_ROWS = 500;
/** About the share of the class that the column must pick out, with few other rows. */
const SUSPICIOUS = 0.75;
/** Rows that share a value speak for the column only if they are most of the rows. */
export const MIN_SHARE_TIED = 0.75;

/** Gives a column's strength if that is suspicious, or else 0. `shuffled` is all the rows, in random order. */
export function rareClassJudge(labels: EncodedLabels, shuffled: Int32Array, sampleSize: number) {
  const { classes, codes } = labels;
  const sizes = classCounts(labels);
  const isRare = (code: number) =>
    sizes[code] >= MIN_RARE_ROWS && sizes[code] < (RARE_PART * codes.length) / sizes.length;
  const rare = [...sizes.keys()].filter(isRare);
  if (rare.length === 0) return () => 0;
  const seen = new Int32Array(sizes.length);
  const sample = shuffled.filter(
    (row, at) => (isRare(codes[row]) && seen[codes[row]]++ < SIFTED_RARE_ROWS) || at < sampleSize,
  );
  // Otherwise the added rows would sit side by side, last among their equals.
  Random.seeded(0, "leaks").shuffle(sample);
  const measurer = (rows: Int32Array) => {
    const [sorter, taken] = [new FloatOrder(rows.length), { classes, codes: gather(codes, rows) }];
    return (cells: Float64Array, ordered: boolean, order?: Int32Array) => {
      const values = gather(cells, rows);
      return strongest(values, order ?? sorter.of(values), ordered, taken, rare);
    };
  };
  const [onSample, onAll] = [measurer(sample), measurer(shuffled)];
  /** `order` sorts the first `sampleSize` rows. If those are all, there is nothing to sift. */
  return (cells: Float64Array, ordered: boolean, order: Int32Array): number => {
    const isWhole = order.length === shuffled.length;
    if (!isWhole && onSample(cells, ordered) < SUSPICIOUS) return 0;
    const strength = onAll(cells, ordered, isWhole ? order : undefined);
    return strength < SUSPICIOUS ? 0 : strength;
  };
}

function strongest(
  cells: Float64Array,
  order: Int32Array,
  ordered: boolean,
  labels: EncodedLabels,
  rare: number[],
): number {
  const { codes } = labels;
  const sizes = classCounts(labels);
  const disagreements = new Int32Array(sizes.length);
  let pairs = 0;
  for (let at = 1; at < order.length; at++) {
    const row = order[at];
    const before = order[at - 1];
    if (!ordered && cells[row] !== cells[before]) continue;
    pairs++;
    if (codes[row] === codes[before]) continue;
    disagreements[codes[row]]++;
    disagreements[codes[before]]++;
  }
  if (pairs < MIN_SHARE_TIED * order.length) return 0;
  return rare.reduce((best, code) => {
    const share = sizes[code] / codes.length;
    return Math.max(best, 1 - disagreements[code] / (pairs * 2 * share * (1 - share)));
  }, 0);
}
