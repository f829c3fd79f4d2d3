/** Where a probability comes from, as a student would write it down: "2/9", "(2+1)/(9+3)" or a normal curve. */
import { figureText } from "../../data/figures.js";
import { rowOf } from "../../data/matrix.js";
import { sum } from "../../data/vector.js";
import { knownRows } from "./bernoulli.js";
import { itemsOf } from "./counts.js";
import { gaussianParameters } from "./gaussian.js";
import type { Tallies, Tally } from "./tallies.js";

/** A text for each class. An item is a position in the tally: a level, a word or a column. */
export type Sources = (item: number) => string[];

function fraction(count: number, total: number, alpha: number, items: number): string {
  const [top, bottom] = [count, total].map(figureText);
  if (alpha === 0) return total > 0 ? `${top}/${bottom}` : `1/${items}`;
  return `(${top}+${alpha})/(${bottom}+${Number((alpha * items).toPrecision(12))})`;
}

export function priorSources({ classWeights, settings }: Tallies): string[] {
  const weights = settings.fitPrior ? classWeights : classWeights.map(Math.sign);
  const alpha = settings.fitPrior ? settings.priorAlpha : 0;
  return Array.from(weights, (weight) => fraction(weight, sum(weights), alpha, weights.length));
}

export function sourcesOf({ schema, classes, classWeights, settings }: Tallies, tally: Tally): Sources {
  const { alpha } = settings;
  const byClass = (cols: number, text: (cell: number, code: number) => string) => (item: number) =>
    classes.map((_, code) => text(code * cols + item, code));
  if (tally.type === "gaussian") {
    const { means, variances } = gaussianParameters(tally, settings);
    return byClass(tally.columns.length, (cell) =>
      variances[cell] > 0
        ? `normal(${figureText(means[cell])}, ${figureText(Math.sqrt(variances[cell]))})`
        : "constant",
    );
  }
  if (tally.type === "bernoulli") {
    const { cols, data } = tally.present;
    return byClass(cols, (cell) => fraction(data[cell], knownRows(tally, classWeights, cell), alpha, 2));
  }
  const { isItem, items } = itemsOf(tally, schema);
  const { cols, data } = tally.counts;
  const totals = classes.map((_, code) => sum(rowOf(tally.counts, code)));
  return byClass(cols, (cell, code) => (isItem[cell % cols] ? fraction(data[cell], totals[code], alpha, items) : ""));
}
