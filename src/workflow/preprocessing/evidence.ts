/**
 * Which words and date parts say something about the target. Each would add columns, and columns of noise blur every
 * distance and use up a forest's draws, so `autoPipeline` adds only those that pass a test on its training rows.
 *
 * A *group* is the rows with some word, or on some weekday. The G-test compares its share of each class with that of
 * the other rows, and the procedure of Benjamini and Hochberg (1995) allows for the number of groups that were tried.
 */
import { transposeSparse } from "../../compute/linalg/transpose-sparse.js";
import { termSplitter, Vocabulary } from "../../compute/words.js";
import { trainingLabels, trainingTargets } from "../../data/input.js";
import { encodeLabels, type Labels } from "../../data/labels.js";
import { gather, indices, mean } from "../../data/vector.js";
import { timesLog } from "../../evaluation/information.js";
import { rowsByClass } from "../../evaluation/splits.js";
import { codeOfPart, type DatePart, supportedParts } from "./date-parts.js";

export interface Target {
  readonly y: Labels;
  readonly task: "classification" | "regression";
}

/** Of the groups that pass, about this share do so by chance. */
const FALSE_DISCOVERY_RATE = 0.05;
/** A quantity is tested as classes, cut at these quantiles. */
const QUARTILES = [0.25, 0.5, 0.75];
/** In a smaller table even a telling word would fail the test, so words are not tested. */
const MIN_ROWS_TO_TEST = 50;
/** A word in a single row can only name it. */
const MIN_ROWS_PER_WORD = 2;

/** The words that tell targets apart or, where that cannot be tested, those that rows share. */
export function tellingWords(texts: readonly string[], target?: Target): { telling: string[]; hasWords: boolean } {
  const vocabulary = new Vocabulary();
  const { indptr, indices: rows } = transposeSparse(vocabulary.count(texts, termSplitter(), "add"));
  const shared = indices(vocabulary.terms.length).filter(
    (term) => indptr[term + 1] - indptr[term] >= MIN_ROWS_PER_WORD,
  );
  const words = Array.from(shared, (term) => vocabulary.terms[term]);
  const hasWords = vocabulary.terms.length > 0;
  if (!target || texts.length < MIN_ROWS_TO_TEST) return { telling: words, hasWords };
  const { y, task } = target;
  const classes =
    task === "regression" ? quartilesOf(trainingTargets(y, texts.length)) : trainingLabels(y, texts.length).codes;
  const groups = Array.from(shared, (term) => rows.subarray(indptr[term], indptr[term + 1]));
  return { telling: discoveries(groups, classes).map((at) => words[at]), hasWords };
}

/** Of the parts that these times support, those on which the target depends. */
export function tellingParts(allTimes: Float64Array, { y, task }: Target): DatePart[] {
  const known = indices(allTimes.length).filter((row) => !Number.isNaN(allTimes[row]));
  const times = gather(allTimes, known);
  const parts = supportedParts(times);
  const classes =
    task === "regression"
      ? quartilesOf(withoutTrend(gather(trainingTargets(y, allTimes.length), known), times))
      : gather(trainingLabels(y, allTimes.length).codes, known);
  return parts.filter((part) => {
    const codes = Int32Array.from(times, (time) => codeOfPart(part, time));
    return discoveries(rowsByClass(codes, countOf(codes)), classes).length > 0;
  });
}

/** The positions of the groups that pass. */
function discoveries(groups: readonly Int32Array[], classes: Int32Array): number[] {
  const totals = new Int32Array(countOf(classes));
  for (const code of classes) totals[code]++;
  const counts = new Int32Array(totals.length);
  const pValues = groups.map((rows) => {
    counts.fill(0);
    for (const row of rows) counts[classes[row]]++;
    const halfG = counts.reduce(
      (most, count, code) => Math.max(most, logRatio(count, rows.length, totals[code], classes.length)),
      0,
    );
    // e^(−G/2) bounds the tail for one class, and every class had its chance.
    return Math.exp(-halfG) * Math.max(totals.length - 1, 1);
  });
  const order = Array.from(pValues.keys()).sort((a, b) => pValues[a] - pValues[b]);
  const last = order.findLastIndex((at, rank) => pValues[at] <= (FALSE_DISCOVERY_RATE * (rank + 1)) / order.length);
  return order.slice(0, last + 1);
}

/** G / 2 for the 2 × 2 table of being in the group and being in the class. */
function logRatio(both: number, inGroup: number, inClass: number, rows: number): number {
  const likelihood = (hits: number, of: number) => timesLog(hits) + timesLog(of - hits) - timesLog(of);
  return likelihood(both, inGroup) + likelihood(inClass - both, rows - inGroup) - likelihood(inClass, rows);
}

export function countOf(codes: Int32Array): number {
  return codes.reduce((most, code) => Math.max(most, code), 0) + 1;
}

/** A value that many rows share, as 0 often is, gets a class apart from those below it and those above. */
export function quartilesOf(values: Float64Array): Int32Array {
  const sorted = values.toSorted();
  const cuts = QUARTILES.map((share) => sorted[Math.floor(share * sorted.length)]);
  const ranks = values.map((value) => cuts.reduce((rank, cut) => rank + Math.sign(value - cut), 0));
  return encodeLabels(ranks).codes;
}

/** Less their least-squares line, since growth would hide a weekly rhythm and pass for a yearly one. */
function withoutTrend(values: Float64Array, times: Float64Array): Float64Array {
  const middle = mean(times);
  const offsets = times.map((time) => time - middle);
  const slope = mean(offsets.map((offset, row) => offset * values[row])) / mean(offsets.map((offset) => offset ** 2));
  return values.map((value, row) => value - (slope || 0) * offsets[row]);
}
