/** The flags that several commands share. */
import { InvalidArgumentError, Option } from "commander";
import { quote, type Remedy } from "../data/message.js";
import { type FileOptions, FORMATS, type ReadTableOptions } from "../io/options.js";
import type { DecisionOptions } from "../workflow/auto/deciding.js";
import { isOtherThanCsv } from "./outputs.js";

export interface OutputFlags {
  readonly json?: boolean;
  readonly out?: string;
  readonly report?: string;
  readonly explain?: boolean;
  readonly threads?: number;
}

export type FileFlags = Omit<FileOptions, "onNote" | "onMessage">;

export interface TableFlags extends FileFlags {
  readonly dateOrder?: ReadTableOptions["dateOrder"];
  readonly zeroBased?: boolean;
  readonly categorical?: string[];
}

export interface ColumnFlags extends TableFlags {
  readonly target?: string;
  readonly ignore?: string[];
  readonly keep?: string[];
}

export interface LearnerFlags {
  readonly set?: string[];
  readonly seed?: number;
}

export interface BatchFlags {
  readonly batchRows?: number;
}

export interface ValidationFlags extends ColumnFlags, LearnerFlags, OutputFlags, DecisionOptions {
  readonly task?: "classification" | "regression";
  readonly scoring?: string;
  readonly cv: number;
  readonly repeats?: number;
  readonly test?: string;
  readonly scale: boolean;
  readonly group?: string;
  readonly positive?: string;
  readonly timeOrdered?: boolean;
  readonly time?: string | false;
  readonly queue?: string;
}

export const flag = (syntax: string, help: string) => new Option(syntax, help);

/** May be given more than once. */
export const listFlag = (syntax: string, help: string) =>
  flag(syntax, `${help} (repeatable)`).argParser((value, earlier: string[] = []) => [...earlier, value]);

export function numberFlag(
  syntax: string,
  help: string,
  isValid: (value: number) => boolean = Number.isFinite,
  expected = "a number",
): Option {
  return flag(syntax, help).argParser((text) => {
    if (text.trim() !== "" && isValid(Number(text))) return Number(text);
    throw new InvalidArgumentError(`It must be ${expected}.`);
  });
}

export const countFlag = (syntax: string, help: string, min = 1) =>
  numberFlag(syntax, help, (value) => Number.isSafeInteger(value) && value >= min, `a whole number, at least ${min}`);

export const csvFlag = (help: string) =>
  flag("--out <file.csv>", help).argParser((path) => {
    if (isOtherThanCsv(path)) throw new InvalidArgumentError("It is written as CSV, so end its name in .csv.");
    return path;
  });

export const grouped = (heading: string, options: Option[]) => options.map((option) => option.helpGroup(heading));

export const outputFlags = () =>
  grouped("Output:", [
    flag("--json", "print the result as JSON"),
    flag("--report <file.html>", "also write a page with pictures, which works offline"),
    countFlag("--threads <n>", "use at most this many threads"),
  ]);

export const fileFlags = () =>
  grouped("Reading the file:", [
    flag("--format <name>", `if the file does not tell: ${FORMATS.join(", ")}`),
    flag("--encoding <name>", "such as gbk or windows-1252; the default is UTF-8"),
    flag("--delimiter <text>", 'what separates cells, such as ";", tab or space'),
    flag("--header", "the first row names the columns"),
    flag("--no-header", "the first row is data; the columns are called 1, 2, ..."),
    flag("--decimal <mark>", "the decimal mark").choices([".", ","]),
    listFlag("--missing <text>", "a cell that means a missing value"),
    flag("--no-default-missing", "keep NA, ? and the like as ordinary text"),
    flag("--sheet <name>", "a workbook's sheet, by name or number"),
    countFlag("--skip-rows <n>", "lines at the top to leave out", 0),
    countFlag("--skip-footer <n>", "rows at the end to leave out; 0 keeps a row of totals", 0),
  ]);

export const tableFlags = () => [
  ...fileFlags(),
  ...grouped("Reading the file:", [
    flag("--date-order <order>", "how to read 01/02/2024").choices(["dmy", "mdy", "ymd"]),
    flag("--zero-based", "a LIBSVM file's indices start at 0"),
    listFlag("--categorical <column>", "read this column as categories"),
  ]),
];

export const columnFlags = (targetHelp: string) => [
  flag("--target <column>", targetHelp),
  listFlag("--ignore <column>", "leave this column out"),
  listFlag("--keep <column>", "use this column, though it would be left out"),
  ...tableFlags(),
];

export const setFlag = () => listFlag("--set <option=value>", "an option of the algorithm, such as maxDepth=4");
export const learnerFlags = () => [setFlag(), countFlag("--seed <n>", "for all that is random; the default is 0", 0)];
export const scaleFlag = () => flag("--no-scale", "leave the columns in their own units");
export const taskFlag = () =>
  flag("--task <kind>", "if the target's values mislead").choices(["classification", "regression"]);
export const explainFlag = () => flag("--explain", "show the working");
export const batchFlag = () =>
  countFlag("--batch-rows <n>", "hold only this many rows at a time; automatic for files over 500 MB");
export const treeFlags = () => [
  flag("--rules", "print a tree as if-then rules"),
  flag("--tree <file>", "draw the tree as .svg or .dot"),
];

export const validationFlags = () => [
  ...learnerFlags(),
  taskFlag(),
  flag("--scoring <name>", "such as f1_macro or roc_auc; the default is accuracy or r2"),
  flag("--positive <label>", "the class that precision, recall and F1 are about"),
  countFlag("--cv <folds>", "the number of folds", 0).default(5),
  countFlag("--repeats <n>", "shuffle the rows and cut the folds again, this many times in all"),
  flag("--test <file>", "also score the finished model on this file, which has no say in any choice"),
  scaleFlag(),
  flag("--group <column>", "keep rows with the same value in the same fold"),
  flag("--time-ordered", "test only on rows that come after the training rows"),
  flag("--time <column>", "the same, and this column says which come after"),
  flag("--no-time", "the same, in the order of the file whatever its dates say"),
  flag("--queue <url>", "send the fits to workers, through redis://..."),
  ...columnFlags("the column to predict; the default is the last"),
];

/** The library's options whose flags have other names. */
const FLAG_NAMES = new Map([
  ["types", "categorical"],
  ["posLabel", "positive"],
  ["nRepeats", "repeats"],
]);

/** A remedy as one of a command's `flags`. Any other option is the algorithm's, and goes to --set. */
export function asFlag({ option, value }: Remedy, flags: readonly Option[]): string {
  const name = FLAG_NAMES.get(option) ?? option;
  const own = flags.find((known) => known.attributeName() === name && known.negate === (value === false));
  if (!own) return `--set ${option}=${value === undefined ? "NUMBER" : shellWord(value)}`;
  if (own.optional && typeof value === "string") return `${own.long} ${shellWord(value)}`;
  if (!own.required) return `${own.long}`;
  if (value === undefined) return own.flags.replace(/<(.*)>/, (_, placeholder) => placeholder.toUpperCase());
  const values = option === "types" ? Object.keys(Object(value)) : [value].flat();
  return values.map((item) => `${own.long} ${shellWord(item)}`).join(" ");
}

function shellWord(value: unknown): string {
  return /^[\p{L}\d_.,-]{1,60}$/u.test(String(value)) ? String(value) : quote(String(value));
}
