/**
 * The options of the readers and of the problem that the page offers. Each is the library's choice until it is set.
 * The controls, the remedies and the check of an address all come from these lists.
 */
import { BASKET_FORMS } from "../../src/io/baskets/form.js";
import { GRAPH_FORMS } from "../../src/io/graphs/edges.js";
import { FORMATS } from "../../src/io/options.js";
import type { Input } from "../algorithms.js";
import type { Task, Value } from "../controls.js";

/** A fact about what is on show. The board has no "columns" to choose. */
export type Case = Input | Task | "Predict" | "columns";

export interface Field {
  /** The library's name for the option. */
  readonly name: string;
  readonly label: string;
  /** The values of its menu, or what is typed or picked. With none, only a remedy sets it. */
  readonly takes?: readonly Value[] | "column" | "class" | "count" | "text" | "list";
  /** It applies when all of these hold. */
  readonly when?: readonly Case[];
  /** What its menu calls leaving it out, if not "automatic". */
  readonly unset?: string;
}

const ENCODINGS = [
  "utf-8 utf-16le utf-16be windows-1250 windows-1251 windows-1252 koi8-r",
  "gbk gb18030 big5 shift_jis euc-jp euc-kr",
].flatMap((names) => names.split(" "));

export const READING: readonly Field[] = [
  { name: "encoding", label: "Encoding", takes: ENCODINGS },
  { name: "header", label: "Header", takes: [true, false] },
  { name: "delimiter", label: "Delimiter", takes: [",", ";", "tab", "|", "space"] },
  { name: "decimal", label: "Decimal", takes: [".", ","] },
  { name: "dateOrder", label: "Dates", takes: ["dmy", "mdy", "ymd"], when: ["table"] },
  { name: "form", label: "Form", takes: BASKET_FORMS, when: ["baskets"] },
  { name: "order", label: "Order columns", takes: "list", when: ["baskets"] },
  { name: "item", label: "Item column", takes: "text", when: ["baskets"] },
  { name: "form", label: "Form", takes: GRAPH_FORMS, when: ["graph"] },
  { name: "source", label: "From column", takes: "text", when: ["graph"] },
  { name: "target", label: "To column", takes: "text", when: ["graph"] },
  { name: "weight", label: "Weight column", takes: "text", when: ["graph"] },
  { name: "format", label: "Format", takes: FORMATS },
  { name: "sheet", label: "Sheet", takes: "text" },
  { name: "skipRows", label: "Skip first rows", takes: "count" },
  { name: "skipFooter", label: "Skip last rows", takes: "count" },
  { name: "missing", label: "Missing values", takes: "list" },
  { name: "defaultMissing", label: "NA is missing", takes: [true, false] },
  { name: "types", label: "Types", when: ["table"] },
];

const COSTS = [1, 2, 3, 5, 10, 20, 50, 100];
const forClasses = { when: ["Predict", "classification"], unset: "none" } as const;

export const WISHES: readonly Field[] = [
  { name: "task", label: "Task", takes: ["classification", "regression"], when: ["Predict"] },
  { name: "scale", label: "Scale", takes: [true, false], when: ["columns"] },
  { name: "group", label: "Group folds by", takes: "column", when: ["Predict", "columns"], unset: "none" },
  { name: "time", label: "Order folds by", takes: "column", when: ["Predict", "columns"], unset: "none" },
  { name: "posLabel", label: "Positive class", takes: "class", when: ["Predict", "classification"] },
  { name: "calibrate", label: "Calibrate", takes: ["sigmoid", "isotonic"], ...forClasses },
  {
    name: "thresholdFor",
    label: "Threshold for",
    takes: ["f1", "balanced_accuracy", "accuracy", "matthews_corrcoef"],
    ...forClasses,
  },
  { name: "falsePositiveCost", label: "Cost of a false alarm", takes: COSTS, ...forClasses },
  { name: "falseNegativeCost", label: "Cost of a miss", takes: COSTS, ...forClasses },
  {
    name: "coverage",
    label: "Intervals hold",
    takes: [0.5, 0.8, 0.9, 0.95, 0.99],
    when: ["Predict", "regression"],
    unset: "none",
  },
];

export function fieldsFor(fields: readonly Field[], cases: readonly (Case | undefined)[]): Field[] {
  return fields.filter(({ when = [] }) => when.every((needed) => cases.includes(needed)));
}
