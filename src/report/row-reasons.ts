/** The contributions that `explain` and the playground show: each chosen row's, and their mean size over the file. */

import { cellOf } from "../data/column.js";
import type { Contributions } from "../data/contributions.js";
import { valueText } from "../data/describe-cell.js";
import { type Features, takeRows } from "../data/frame.js";
import type { Label } from "../data/labels.js";
import type { Fitted } from "../data/learner.js";
import { rowOf } from "../data/matrix.js";
import { Random } from "../data/random.js";
import { isA } from "../data/realms.js";
import { columnNames, matchName, type Schema } from "../data/schema.js";
import { isSparse, type SparseMatrix } from "../data/sparse.js";
import type { Table } from "../data/table.js";
import { indices, sum } from "../data/vector.js";
import type { Figure } from "../data/working.js";
import type { MeanReasons, RowReasons } from "./reasons.js";

type Explainable = Fitted &
  Required<Pick<Fitted, "contributions" | "predict" | "schema">> & { readonly posLabel?: Label };

/** So many rows fix a mean to a few per cent, and take a deep forest only seconds. */
const MOST_SAMPLE_ROWS = 1000;
/** A model of very many columns gets a smaller sample. */
const MOST_SAMPLE_CELLS = 2 ** 23;

export function hasReasons(model: Fitted): model is Explainable {
  return Boolean(model.contributions && model.predict && model.schema);
}

/** Works through a file a batch at a time. With over two classes and none named, each row is about its prediction. */
export class Reasons {
  readonly #model: Explainable;
  readonly #class: Label | undefined;
  readonly #random = Random.seeded(0, "explain");
  /** The sizes of the contributions of a random sample of the rows, which does not depend on the batches. */
  readonly #sample: Float64Array[] = [];
  #rows = 0;
  #about?: Contributions;

  constructor(model: Explainable, className?: string) {
    const { classes } = model;
    this.#model = model;
    this.#class = classes?.find((label) => String(label) === className) ?? className;
    if (className === undefined && classes && classes.length <= 2) this.#class = model.posLabel ?? classes.at(-1);
  }

  of(X: Features): RowReasons[] {
    return this.#contributions(X).map(({ result, own }, row) => {
      const { base, scale, features, columns } = result;
      const cellAt = cellsOf(X as Table | SparseMatrix, row, this.#model.schema);
      const values = features.map((feature, at) => ({ feature, value: cellAt(columns[at]), contribution: own[at] }));
      values.sort((a, b) => Math.abs(b.contribution) - Math.abs(a.contribution));
      return { class: result.class, scale, base, total: base + sum(own), values };
    });
  }

  /** Reservoir sampling. It follows `of`, which tells how many columns there are. */
  sample(X: Features): void {
    if (!this.#about) return;
    const size = Math.min(MOST_SAMPLE_ROWS, Math.ceil(MOST_SAMPLE_CELLS / this.#about.features.length));
    const rowAt = new Map<number, number>();
    // Predicting the whole batch reports a bad cell by its place there, not in the sample.
    const { length } = this.#model.predict(X);
    for (let row = 0; row < length; row++, this.#rows++) {
      const slot = this.#rows < size ? this.#rows : this.#random.below(this.#rows + 1);
      if (slot < size) rowAt.set(slot, row);
    }
    const found = this.#contributions(takeRows(X, [...rowAt.values()]));
    for (const [at, slot] of [...rowAt.keys()].entries()) this.#sample[slot] = found[at].own.map(Math.abs);
  }

  get means(): MeanReasons | undefined {
    const sample = this.#sample;
    if (!this.#about || sample.length === 0) return undefined;
    const { scale, features } = this.#about;
    const values = features.map((feature, at) => ({
      feature,
      meanAbsolute: sample.reduce((total, sizes) => total + sizes[at] / sample.length, 0),
    }));
    values.sort((a, b) => b.meanAbsolute - a.meanAbsolute);
    return { class: this.#class, scale, rows: this.#rows, sampled: sample.length, values };
  }

  #contributions(X: Features): { result: Contributions; own: Float64Array }[] {
    const model = this.#model;
    const classOf = Array.from(model.predict(X), (predicted) => this.#class ?? (model.classes && predicted));
    const found = new Array(classOf.length);
    for (const label of new Set(classOf)) {
      const rows = indices(classOf.length).filter((row) => classOf[row] === label);
      const result = model.contributions(takeRows(X, rows), { class: label });
      for (const [at, row] of rows.entries()) found[row] = { result, own: rowOf(result.values, at) };
      this.#about = result;
    }
    return found;
  }
}

/** A row's cells as the file has them, by position in the model's schema. */
function cellsOf(X: Table | SparseMatrix, row: number, schema: Schema): (column: number) => Figure {
  if (isSparse(X)) {
    const [start, end] = [X.indptr[row], X.indptr[row + 1]];
    const stored = new Map(Array.from(X.indices.subarray(start, end), (column, at) => [column, X.values[start + at]]));
    return (column) => stored.get(column) ?? 0;
  }
  const names = columnNames(schema);
  return (at) => {
    const source = X.columns[schema.named ? X.names.indexOf(matchName(names[at], X.names, names) ?? names[at]) : at];
    const cell = cellOf(source, row);
    return isA(cell, Date) ? valueText(cell.getTime(), source) : cell;
  };
}
