/** What every model's `contributions` shares: the result, the choice of a class, and the user's own columns. */
import { OptionError, quote, quoteList } from "./errors.js";
import type { Label } from "./labels.js";
import type { Matrix } from "./matrix.js";
import { say, setting } from "./message.js";
import type { Origins } from "./origins.js";
import { columnAt, type Schema } from "./schema.js";
import { indices } from "./vector.js";

/** What `base` and `values` add up to. A "score" is what `decisionFunction` gives, where that is not log odds. */
export type Scale = "probability" | "log odds" | "score" | "target" | "log target";

/** How much each column moved each row's output away from the usual. `base` plus a row's `values` is that output. */
export interface Contributions {
  /** The output when no column is known: its mean over the training rows. */
  readonly base: number;
  /** A row for each row of X, and a column for each of `features`. */
  readonly values: Matrix;
  readonly features: string[];
  /** Where each of `features` is in the model's `schema`. */
  readonly columns: Int32Array;
  /** A calibrated model has those of the model inside it. */
  readonly scale: Scale | `uncalibrated ${Scale}`;
  /** The class that positive values speak for. Absent for regression. */
  readonly class?: Label;
}

export interface ContributionOptions {
  /** The class to explain. With two it is the second of `classes` by default, and with more it must be given. */
  readonly class?: Label;
  /** How a pipeline tells its last model which of the user's columns are behind the prepared ones. */
  readonly origins?: Origins;
}

/** Of more unnamed columns than this, such as hashed features, only those that the model uses are listed. */
const MOST_LISTED = 2 ** 16;

/** The position in `classes` of the class to explain, or 0 for regression, and what the result says of it. */
export function chosenClass(kind: string, classes: readonly Label[] | undefined, options: ContributionOptions = {}) {
  const isKnown = (name: string) => name === "class" || name === "origins";
  const stray = typeof options === "object" ? Object.keys(options ?? {}).find((name) => !isKnown(name)) : options;
  if (stray !== undefined) throw new OptionError(`contributions takes only the option { class }, not ${quote(stray)}.`);
  const wanted = options?.class;
  if (!classes) {
    if (wanted === undefined) return { code: 0, about: {} };
    throw new OptionError(say`${kind} predicts a quantity, so leave out ${setting("class")}.`, "class");
  }
  const code = wanted === undefined && classes.length <= 2 ? classes.length - 1 : classes.indexOf(wanted as Label);
  if (code >= 0) return { code, about: { class: classes[code] } };
  const problem = wanted === undefined ? "Contributions are about one class" : `There is no class ${quote(wanted)}`;
  const remedy = say`Choose one of ${quoteList(classes)}, as in ${setting("class", classes[0])}.`;
  throw new OptionError(say`${problem}. ${remedy}`, "class");
}

/** The result's columns, given the user's columns that the model `uses`, and the place of each among them. */
export function listFeatures(schema: Schema, uses: Iterable<number>) {
  const listsAll = schema.columns !== undefined || schema.width <= MOST_LISTED;
  const columns = listsAll ? indices(schema.width) : Int32Array.from(new Set(uses)).sort();
  const places = listsAll ? undefined : new Map(Array.from(columns, (column, place) => [column, place]));
  return {
    listed: { features: Array.from(columns, (column) => columnAt(schema, column).name), columns },
    placeOf: (column: number) => places?.get(column) ?? column,
  };
}
