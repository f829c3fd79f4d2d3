/**
 * Ranks columns by what each, on its own, says about the class: gain = H(class) − H(class | column), in bits.
 *
 * A number is first cut into ranges by the rule of Fayyad and Irani (1993): take the cut that gains most, keep it if
 * it gains more bits than it takes to describe, and go on with each side. With no such cut its gain is 0. Rows with a
 * missing value are shared among the values in proportion to their sizes. This is Weka's InfoGainAttributeEval.
 *
 * Gain favours columns with many values, and an identifier gains everything. It cannot see what two columns say together.
 */
import * as v from "valibot";
import { DataError } from "../../data/errors.js";
import { type Features, type Frame, takeRows, toFrame } from "../../data/frame.js";
import { checkLength, trainingLabels, trainingTargets } from "../../data/input.js";
import { encodeLabels, guessTask, isMissing, type Labels } from "../../data/labels.js";
import { columnOf } from "../../data/matrix.js";
import { choice, parseOptions } from "../../data/options.js";
import { columnsOf, isNumeric } from "../../data/schema.js";
import { gather, indices, sum } from "../../data/vector.js";
import { entropy, timesLog } from "../../evaluation/information.js";
import { rowsByClass } from "../../evaluation/splits.js";
import { takeValues } from "../../evaluation/train-test-split.js";
import { countOf, quartilesOf, type Target } from "./evidence.js";

export interface ColumnGain {
  readonly column: string;
  /** In bits. */
  readonly gain: number;
  /** Where a number or a date was cut into ranges. */
  readonly cuts?: readonly number[];
}

export interface GainRanking {
  /** The target's, in bits, which is the most that a column can gain. */
  readonly entropy: number;
  /** Best first. Of equal gains, the earlier. */
  readonly columns: readonly ColumnGain[];
}

/** Differences in bits below this are rounding. */
const TOLERANCE = 1e-12;

/**
 * Ranks the columns by how much each tells about the target. A quantity is taken as classes, cut at its quartiles.
 * Text columns, and rows with no target, are left out.
 */
export function informationGain(X: Features, y: Labels, options?: Partial<Pick<Target, "task">>): GainRanking {
  const schema = v.strictObject({ task: v.optional(choice(["classification", "regression"])) });
  const { task } = parseOptions("informationGain", schema, options);
  const all = toFrame(X);
  checkLength("y", y.length, all.rows);
  const known = indices(y.length).filter((row) => !isMissing(y[row]));
  if (known.length === 0) throw new DataError("No row has a target, so no column says anything about it.");
  const ranking = gainsOf(known.length < all.rows ? takeRows(all, known) : all, takeValues(y, known), task);
  const columns = ranking.columns.toSorted((a, b) => (Math.abs(b.gain - a.gain) > TOLERANCE ? b.gain - a.gain : 0));
  return { ...ranking, columns };
}

/** In the order of the columns. */
export function gainsOf(X: Frame, y: Labels, task = guessTask(y)): GainRanking {
  const classes = task === "regression" ? quartilesOf(trainingTargets(y, X.rows)) : trainingLabels(y, X.rows).codes;
  const classCount = countOf(classes);
  const tally = (rows: Int32Array) => {
    const counts = new Int32Array(classCount);
    for (let at = 0; at < rows.length; at++) counts[classes[rows[at]]]++;
    return counts;
  };
  const all = indices(X.rows);
  const before = entropy(tally(all));
  const columns = columnsOf(X.schema).flatMap((column, at): ColumnGain[] => {
    if (column.type === "text") return [];
    const values = columnOf(X, at);
    const known = all.filter((row) => !Number.isNaN(values[row]));
    const lacking = tally(all.filter((row) => Number.isNaN(values[row])));
    const { groups, ...ranges } = isNumeric(column) ? byRange(known, values, classes, tally) : byValue(known, values);
    const entropies = groups.map((rows) => {
      const share = rows.length / known.length;
      return share * entropy(Array.from(tally(rows), (count, code) => count + share * lacking[code]));
    });
    const gain = groups.length > 1 ? before - sum(entropies) : 0;
    return [{ column: column.name, gain: gain > TOLERANCE ? gain : 0, ...ranges }];
  });
  return { entropy: before, columns };
}

type Tally = (rows: Int32Array) => Int32Array;

function byValue(rows: Int32Array, values: Float64Array): { groups: Int32Array[] } {
  const { classes, codes } = encodeLabels(gather(values, rows));
  return { groups: rowsByClass(codes, classes.length).map((members) => gather(rows, members)) };
}

function byRange(rows: Int32Array, values: Float64Array, classes: Int32Array, tally: Tally) {
  const groups: Int32Array[] = [];
  const waiting = [rows.toSorted((a, b) => values[a] - values[b])];
  for (let range = waiting.pop(); range; range = waiting.pop()) {
    const { at, candidates } = bestCut(range, values, classes, tally(range));
    const [below, above] = [range.subarray(0, at), range.subarray(at)];
    if (at > 0 && paysForItself(tally(below), tally(above), candidates)) waiting.push(above, below);
    else groups.push(range);
  }
  const cuts = groups.slice(1).map(([first], at) => values[first] / 2 + values[groups[at].at(-1) ?? first] / 2);
  return { groups, cuts };
}

/** How many of the sorted rows to put below the cut, which is 0 if they are all equal, and how many cuts were tried. */
function bestCut(sorted: Int32Array, values: Float64Array, classes: Int32Array, totals: Int32Array) {
  const below = new Int32Array(totals.length);
  // n · H = n log n − Σ c log c, and moving one row across changes only two terms of the sum.
  let terms = sum(Array.from(totals, timesLog));
  let [at, least, candidates] = [0, Infinity, 0];
  for (let size = 1; size < sorted.length; size++) {
    const code = classes[sorted[size - 1]];
    const left = ++below[code];
    const right = totals[code] - left;
    terms += timesLog(left) - timesLog(left - 1) + timesLog(right) - timesLog(right + 1);
    if (values[sorted[size]] === values[sorted[size - 1]]) continue;
    candidates++;
    const doubt = (timesLog(size) + timesLog(sorted.length - size) - terms) / sorted.length;
    if (doubt < least - TOLERANCE) [at, least] = [size, doubt];
  }
  return { at, candidates };
}

/** Minimum description length: the bits saved must pay for naming the cut and the classes on each side. */
function paysForItself(below: Int32Array, above: Int32Array, candidates: number): boolean {
  const [whole, ...sides] = [below.map((count, code) => count + above[code]), below, above].map((counts) => ({
    rows: sum(counts),
    bits: entropy(counts),
    classes: counts.filter((count) => count > 0).length,
  }));
  const less = (weight: "rows" | "classes") =>
    whole[weight] * whole.bits - sum(sides.map((side) => side[weight] * side.bits));
  // log₂(3ᵏ − 2), without the overflow.
  const naming = whole.classes * Math.log2(3) + Math.log2(1 - 2 * 3 ** -whole.classes);
  return less("rows") > Math.max(TOLERANCE, Math.log2(candidates) + naming - less("classes"));
}
