/** The options that the page offers, as data. */

/** Null leaves the option out. */
export type Value = string | number | boolean | null;
export type Values = Readonly<Record<string, Value>>;
export type Task = "classification" | "regression";

export interface Control {
  /** The library's name for the option. */
  readonly name: string;
  readonly hint: string;
  readonly widget: "slider" | "menu" | "switch";
  readonly stops: readonly Value[];
  readonly default: Value;
  /** It is under "More options". */
  readonly isFolded: boolean;
}

/** What to pass to the library. */
export function optionsOf(values: Values): Values {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== null));
}
