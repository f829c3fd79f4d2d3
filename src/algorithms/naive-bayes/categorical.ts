/** Categories and text. A category is one item drawn from its class's bag and a text is many, so both are counts. */
import { termSplitter, textsOf, Vocabulary } from "../../compute/words.js";
import { toFrame } from "../../data/frame.js";
import type { Matrix } from "../../data/matrix.js";
import { columnAt } from "../../data/schema.js";
import { sum } from "../../data/vector.js";
import { type Batch, carryOver, type LogLikelihood } from "./likelihood.js";
import { addCounts, smoothedLogShares } from "./multinomial.js";
import { weightedRowSums } from "./row-sums.js";

export interface CategoryTally {
  readonly type: "category";
  readonly column: number;
  readonly counts: Matrix;
}

export interface WordTally {
  readonly type: "words";
  readonly column: number;
  readonly words: readonly string[];
  readonly counts: Matrix;
}

export function addCategories(earlier: CategoryTally, batch: Batch): CategoryTally {
  const { rows, cols, data, schema } = toFrame(batch.rows);
  const { codes, weights } = batch;
  const counts = carryOver(earlier.counts, batch, columnAt(schema, earlier.column).levels?.length);
  for (let row = 0; row < rows; row++) {
    const level = data[row * cols + earlier.column];
    if (level >= 0) counts.data[codes[row] * counts.cols + level] += weights ? weights[row] : 1;
  }
  return { ...earlier, counts };
}

export function categoryLikelihood({ column, counts }: CategoryTally, alpha: number): LogLikelihood {
  const { cols: classes, data: logShares } = seenLogShares(counts, alpha);
  return (features, { data: scores }) => {
    const { rows, cols, data } = toFrame(features);
    for (let row = 0; row < rows; row++) {
      const level = data[row * cols + column];
      if (!(level >= 0)) continue;
      for (let label = 0; label < classes; label++) scores[row * classes + label] += logShares[level * classes + label];
    }
  };
}

export function addWords(earlier: WordTally, batch: Batch): WordTally {
  const vocabulary = new Vocabulary(earlier.words);
  const found = vocabulary.count(textsOf(toFrame(batch.rows), earlier.column), termSplitter(), "add");
  return { ...earlier, words: vocabulary.terms, counts: addCounts(earlier.counts, found, batch) };
}

export function wordLikelihood({ column, words, counts }: WordTally, alpha: number): LogLikelihood {
  const [vocabulary, split] = [new Vocabulary(words), termSplitter()];
  const addRowSums = weightedRowSums(seenLogShares(counts, alpha));
  return (rows, scores) => addRowSums(vocabulary.count(textsOf(toFrame(rows), column), split, "skip"), scores);
}

/** A value that no class had is skipped, as a gap is. */
export function seenLogShares(counts: Matrix, alpha: number): Matrix {
  const isSeen = new Uint8Array(counts.cols);
  for (let cell = 0; cell < counts.data.length; cell++) if (counts.data[cell] > 0) isSeen[cell % counts.cols] = 1;
  return smoothedLogShares(counts, alpha, sum(isSeen), isSeen);
}
