/** Whether the rows can support whole covariance matrices, each of which has columns × (columns + 1) / 2 unknowns. */
import { LimitError } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { type CovarianceType, isDiagonal } from "./mixture.js";

/**
 * "full" if there is a row for each unknown of one matrix, and otherwise "diag". With fewer, each further component
 * adds more unknowns than there are rows, so the BIC finds one cluster whatever the data, and slowly.
 */
export function supportedCovariance(rows: number, columns: number): CovarianceType {
  return rows >= (columns * (columns + 1)) / 2 ? "full" : "diag";
}

/** A fit holds several copies of all the matrices. At this size each copy takes half a gigabyte. */
const MOST_CELLS = 2 ** 26;
/** Beyond this, factoring a matrix takes seconds in each round, which is wasted on one that is sure to be singular. */
const MOST_SINGULAR_COLUMNS = 1000;

export function checkCovarianceSize(type: CovarianceType, components: number, rows: number, cols: number): void {
  if (isDiagonal(type)) return;
  const refusal = (cause: string) =>
    new LimitError(
      say`gaussianMixture: ${cause}. Use ${setting("covarianceType", "diag")}, or reduce the columns with PCA.`,
    );
  if (cols > MOST_SINGULAR_COLUMNS && rows <= cols) {
    throw refusal(`${rows} rows are too few to estimate a ${cols} x ${cols} covariance matrix`);
  }
  if (components * cols * cols > MOST_CELLS) {
    throw refusal(`a ${cols} x ${cols} covariance matrix for each of ${components} components would take gigabytes`);
  }
}
