/**
 * Finds columns that alone give the target away, which usually means that they were filled in after it was known.
 *
 * Sort the rows by a column, and predict each row's target from the row before, which never sees the row itself. If
 * the column says nothing, neighbours disagree as much as any two rows do. So, as in Chatterjee's ξ (2021),
 *
 *     strength = 1 - (disagreement between neighbours) / (disagreement by chance)
 *
 * is near 0 for noise and near 1 if the target is a function of the column. It costs one sort for each column. A leak
 * that takes two columns together goes unseen.
 */
import * as v from "valibot";
import { FloatOrder } from "../../compute/float-order.js";
import { quote } from "../../data/errors.js";
import { type Features, toFrame } from "../../data/frame.js";
import { guessTask, type Labels } from "../../data/labels.js";
import { columnOf } from "../../data/matrix.js";
import { choice, type OptionsOf, parseOptions } from "../../data/options.js";
import { Random } from "../../data/random.js";
import { columnsOf, isNumeric } from "../../data/schema.js";
import { allFinite, gather, indices } from "../../data/vector.js";
import { findCopies } from "../../evaluation/copies.js";
import { withTextsMerged } from "../../evaluation/row-hashes.js";
import { type Dataset, datasetOf, labelsOf } from "./dataset.js";
import { MIN_SHARE_TIED, rareClassJudge } from "./rare-leaks.js";
import { isCopy, isRecoding } from "./same-column.js";

export interface Leak {
  readonly column: string;
  readonly kind: keyof typeof EXPLANATIONS;
  /** 1 if the column decides the target, and 0 if it says nothing. */
  readonly strength: number;
  readonly message: string;
}

const EXPLANATIONS = {
  copy: "is a copy of the target",
  recoding: "is the target under other names or in other units",
  rowNumber: "only follows the order of the rows, and they are sorted by the target",
  predictor: "alone predicts the target almost perfectly",
};

/** Honest columns reach 0.90 for classes (petal width on iris), and a smooth quantity comes closer still. */
const SUSPICIOUS = { classification: 0.955, regression: 0.99 };
/** A row number has no business predicting anything, so much less is suspicious. */
const SUSPICIOUS_ROW_NUMBER = 0.5;
/** With fewer disagreements to expect than this, a column could avoid them all by luck. */
const MIN_EVIDENCE = 5;
/** Enough to measure a strength to about 0.01. */
const MAX_ROWS = 20_000;

const leakOptions = () => v.strictObject({ task: v.optional(choice(["classification", "regression"])) });

/** The columns that predict the target suspiciously well, strongest first. The task is guessed unless it is given. */
export function findLeaks(X: Features, y: Labels, options?: OptionsOf<typeof leakOptions>): Leak[] {
  const { task = guessTask(y) } = parseOptions("findLeaks", leakOptions(), options);
  const whole = withTextsMerged(toFrame(X));
  const data = datasetOf(task, whole, y);
  // In random order, so that the order of the file cannot break ties.
  const shuffled = Random.seeded(0, "leaks").shuffle(uncopiedRows(data));
  const rows = shuffled.subarray(0, MAX_ROWS);
  const sorter = new FloatOrder(rows.length);
  const values = Float64Array.from(gather(data.y, rows));
  const target = task === "regression" ? rankedTarget(values, sorter.of(values)) : classTarget(values);
  const rareStrength = rareClassJudge(labelsOf(data), shuffled, MAX_ROWS);

  const leaks = columnsOf(whole.schema).flatMap((column, at): Leak[] => {
    const leak = (kind: Leak["kind"], strength: number, explanation: string = EXPLANATIONS[kind]) => {
      const message = `Column ${quote(column.name)} ${explanation}. Leave it out unless it is known beforehand.`;
      return [{ column: column.name, kind, strength, message }];
    };
    const given = columnOf(whole, at);
    if (isCopy(given, column.type === "text" ? whole.texts : column.levels, data)) return leak("copy", 1);
    // A gap can leak too.
    const all = allFinite(given) ? given : given.map((cell) => (Number.isNaN(cell) ? Infinity : cell));
    const cells = gather(all, rows);
    const order = sorter.of(cells);
    const ordered = isNumeric(column);
    let [strength, rare] = [strengthOf(cells, order, ordered, target), rareStrength(all, ordered, order)];
    if (!ordered && all.includes(Infinity)) {
      // Names or prose may never repeat, and still tell by being there.
      const gaps = all.map((cell) => Number(cell === Infinity));
      const sampled = gather(gaps, rows);
      const byGap = new FloatOrder(rows.length).of(sampled);
      strength = Math.max(strength, strengthOf(sampled, byGap, false, target));
      rare = Math.max(rare, rareStrength(gaps, false, byGap));
    }
    const strongest = Math.max(strength, rare);
    if (strongest < SUSPICIOUS_ROW_NUMBER) return [];
    if (column.type === "number" && countsRows(cells, order, rows)) return leak("rowNumber", strongest);
    if (isRecoding(given, column, data)) return leak("recoding", 1);
    if (strength >= SUSPICIOUS[task]) return leak("predictor", strength);
    return rare > 0 ? leak("predictor", rare, "alone picks out most rows of a rare class, and hardly any others") : [];
  });
  return leaks.sort((a, b) => b.strength - a.strength);
}

/** A row and its copy are neighbours in every column, and agree, so they would speak for all columns. */
function uncopiedRows({ X, y }: Dataset): Int32Array {
  const firsts = findCopies(X)?.groups;
  return indices(X.rows).filter((row) => !firsts || firsts[row] === row || y[firsts[row]] !== y[row]);
}

interface Target {
  disagreement(row: number, other: number): number;
  /** The mean disagreement of two rows picked at random. */
  readonly chance: number;
  /** The disagreement left among neighbours even when the rows are sorted by the target itself. */
  readonly unavoidable: number;
}

function classTarget(codes: Float64Array): Target {
  const sizes = new Map<number, number>();
  for (const code of codes) sizes.set(code, (sizes.get(code) ?? 0) + 1);
  const chance = 1 - [...sizes.values()].reduce((alike, size) => alike + (size / codes.length) ** 2, 0);
  const disagreement = (row: number, other: number) => Number(codes[row] !== codes[other]);
  return { disagreement, chance, unavoidable: sizes.size - 1 };
}

/** Quantities are compared by rank, so that a few huge ones decide nothing. The scale makes chance about 1. */
function rankedTarget(values: Float64Array, order: Int32Array): Target {
  const ranks = new Float64Array(values.length);
  const rankOf = (start: number, end: number) => ((start + end) / 2 / values.length - 0.5) * Math.sqrt(6);
  let [chance, unavoidable] = [0, 0];
  for (let start = 0, end = 1; start < order.length; start = end++) {
    while (end < order.length && values[order[end]] === values[order[start]]) end++;
    for (let at = start; at < end; at++) ranks[order[at]] = rankOf(start, end);
    chance += (2 * (end - start) * rankOf(start, end) ** 2) / values.length;
    if (start > 0) unavoidable += (rankOf(start, end) - ranks[order[start - 1]]) ** 2;
  }
  return { disagreement: (row, other) => (ranks[row] - ranks[other]) ** 2, chance, unavoidable };
}

/** Neighbours with equal values always count. Those with different values count only if the column has an order. */
function strengthOf(cells: Float64Array, order: Int32Array, ordered: boolean, target: Target): number {
  let [ties, withinTies, betweenValues] = [0, 0, 0];
  for (let at = 1; at < order.length; at++) {
    const disagreement = target.disagreement(order[at], order[at - 1]);
    if (cells[order[at]] === cells[order[at - 1]]) {
      ties++;
      withinTies += disagreement;
    } else betweenValues += disagreement;
  }
  const strength = (found: number, expected: number) => (expected < MIN_EVIDENCE ? 0 : 1 - found / expected);
  const byValue = ties >= MIN_SHARE_TIED * order.length ? strength(withinTies, ties * target.chance) : 0;
  if (!ordered) return byValue;
  const { chance, unavoidable } = target;
  const byOrder = strength(withinTies + betweenValues - unavoidable, order.length * chance - unavoidable);
  return Math.min(1, Math.max(byValue, byOrder));
}

/** Whole numbers that rise, or fall, at every row of the file. */
function countsRows(cells: Float64Array, order: Int32Array, rows: Int32Array): boolean {
  const step = (at: number) => Math.sign(rows[order[at]] - rows[order[at - 1]]);
  const continues = (row: number, at: number) => cells[row] !== cells[order[at - 1]] && step(at) === step(1);
  return order.every((row, at) => Number.isInteger(cells[row]) && (at === 0 || continues(row, at)));
}
