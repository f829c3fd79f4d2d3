/**
 * Long rows are dear to score, so each keeps a floor under its distance to every centre, and a ceiling over that to its
 * own (Elkan, 2003). A centre's move takes no more from its floors, and adds no more to its ceilings, than its length.
 * Only a *rival*, whose floor has sunk to the row's ceiling, can have become the nearest.
 *
 * Both are kept as roots of scores. Each centre adds its moves up as its `travel`, and a bound is stored with the travel
 * so far in it, so that a round need not touch the rows that have no rival.
 */
import { roundUpToFour } from "../linalg/multiply.js";
import type { CentresSpace, Shape } from "./layout.js";
import type { RowForm } from "./row-forms.js";

/** Scoring all the pairs together takes about as long as scoring this share of them one by one. */
const MAX_RIVAL_SHARE = 0.5;

export function rivalsOf(space: CentresSpace, { error }: RowForm, { clusters, centreWords }: Shape) {
  const { kernel, floors, ceilings, travel, nearest } = space;
  const width = roundUpToFour(clusters);
  return {
    takeCentres: () => kernel.unpackCentres(width, centreWords),

    forget(): void {
      travel.fill(0);
      floors.fill(Infinity); // The lanes past the last centre stay so.
      ceilings.fill(Infinity);
    },

    /** Keeps those of the listed rows that have a rival, and returns how many. */
    keepContested: (count: number) => kernel.keepContested(count, width),

    /** Scores those rows, unless they have so many rivals that this would not pay. */
    score(count: number): boolean {
      if (kernel.rivalCount() > MAX_RIVAL_SHARE * count * width) return false;
      kernel.scoreRivals(count, width, centreWords, error);
      return true;
    },

    /** Once each listed row has its `nearest`. */
    keepBounds(count: number): void {
      nearest.fill(nearest[count - 1], count, count + 3); // They are read four at a time.
      kernel.keepBounds(count, clusters, error);
    },
  };
}
