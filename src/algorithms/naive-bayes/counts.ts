/**
 * Counts: each class is a bag from which a row's items are drawn, so ln P(x | class) = Σ xⱼ ln P(item j | class). The
 * items are the columns, or a text's words, or the levels of a category, of which a row draws one.
 */
import { addGroupTotals, checkCounts } from "../../compute/group-totals.js";
import { termSplitter, textsOf, Vocabulary } from "../../compute/words.js";
import { toFrame } from "../../data/frame.js";
import { checkCells } from "../../data/input.js";
import { type Matrix, matrix, rowOf } from "../../data/matrix.js";
import { inputSchema } from "../../data/narrowing.js";
import { columnAt, type Schema } from "../../data/schema.js";
import { isSparse } from "../../data/sparse.js";
import { allFinite, sum } from "../../data/vector.js";
import { weightedRowSums } from "./fast/row-sums.js";
import { type Batch, carryOver, type LogLikelihood } from "./likelihood.js";

export type CountTally = { readonly counts: Matrix } & (
  | { readonly type: "multinomial" }
  | { readonly type: "category"; readonly column: number }
  | { readonly type: "words"; readonly column: number; readonly words: readonly string[] }
);

export function addCounts(earlier: CountTally, batch: Batch): CountTally {
  const { X, codes, weights } = batch;
  switch (earlier.type) {
    case "multinomial": {
      const counts = carryOver(earlier.counts, batch);
      const metNegative = addGroupTotals(counts, X, codes, weights);
      if (metNegative) checkCounts(X, "multinomialNB");
      return { ...earlier, counts };
    }
    case "words": {
      const vocabulary = new Vocabulary(earlier.words);
      const found = vocabulary.count(textsOf(toFrame(X), earlier.column), termSplitter(), "add");
      const counts = carryOver(earlier.counts, batch, found.cols);
      addGroupTotals(counts, found, codes, weights);
      return { ...earlier, words: vocabulary.terms, counts };
    }
    case "category": {
      const { rows, cols, data, schema } = toFrame(X);
      const counts = carryOver(earlier.counts, batch, columnAt(schema, earlier.column).levels?.length);
      for (let row = 0; row < rows; row++) {
        const level = data[row * cols + earlier.column];
        if (level >= 0) counts.data[codes[row] * counts.cols + level] += weights ? weights[row] : 1;
      }
      return { ...earlier, counts };
    }
  }
}

/**
 * ln((count + α) / (the class's total + α · items)), with a row per class. Adding α keeps one item that a class never
 * had from ruling it out.
 */
export function smoothedLogShares(tally: CountTally, alpha: number, schema: Schema) {
  const { counts } = tally;
  const { rows: classes, cols, data } = counts;
  const { isItem, items } = itemsOf(tally, schema);
  const logShares = matrix(classes, cols);
  for (let label = 0; label < classes; label++) {
    const total = sum(rowOf(counts, label)) + alpha * items;
    for (let item = 0, cell = label * cols; item < cols; item++, cell++) {
      if (isItem[item]) logShares.data[cell] = Math.log(total > 0 ? (data[cell] + alpha) / total : 1 / items);
    }
  }
  return { logShares, isItem };
}

/** Every column is an item, but a level or a word that no class had is skipped, as a missing value is. */
export function itemsOf({ type, counts: { cols, data } }: CountTally, schema: Schema) {
  const isItem = new Uint8Array(cols).fill(Number(type === "multinomial"));
  for (let cell = 0; cell < data.length; cell++) if (data[cell] > 0) isItem[cell % cols] = 1;
  return { isItem, items: type === "multinomial" ? inputSchema(schema).width : sum(isItem) };
}

export function countLikelihood(tally: CountTally, alpha: number, schema: Schema): LogLikelihood {
  const { logShares } = smoothedLogShares(tally, alpha, schema);
  if (tally.type === "category") return categoryLikelihood(tally.column, logShares);
  const addRowSums = weightedRowSums(logShares);
  if (tally.type === "words") {
    const [vocabulary, split] = [new Vocabulary(tally.words), termSplitter()];
    return (X, scores) => addRowSums(vocabulary.count(textsOf(toFrame(X), tally.column), split, "skip"), scores);
  }
  return (X, scores) => {
    let hasNegative = false;
    addRowSums(X, scores, () => {
      hasNegative = true;
    });
    // An infinite count spoils its scores, which are fewer to look through.
    if (!isSparse(X) && !allFinite(scores.data)) checkCells(X, { kind: "multinomialNB", traits: { gaps: true } });
    if (hasNegative) checkCounts(X, "multinomialNB");
  };
}

function categoryLikelihood(column: number, { rows: classes, cols: levels, data: logShares }: Matrix): LogLikelihood {
  return (X, { data: scores }) => {
    const { rows, cols, data } = toFrame(X);
    for (let row = 0; row < rows; row++) {
      const level = data[row * cols + column];
      if (!(level >= 0)) continue;
      for (let label = 0; label < classes; label++) scores[row * classes + label] += logShares[label * levels + level];
    }
  };
}

/** Items that training never had are equally likely, so their counts add up. A negative one stays, to be refused. */
export function addCount(total: number, count: number): number {
  return total < 0 || count < 0 ? Math.min(total, count) : total + count;
}
