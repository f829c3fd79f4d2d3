/** When a column has enough categories to fit noise. kernels/assembly/splits/held-out-gain.ts then discounts its gain. */

/** A column with up to this many categories has too few subsets to fit much noise. */
const FEW_CATEGORIES = 10;
/** A smaller table is a worked example, whose tree must be the one that is found by hand. */
const MIN_ROWS = 50;

export function hasManyCategories(categories: number, rows: number): boolean {
  return categories > FEW_CATEGORIES && rows >= MIN_ROWS;
}
