/** The readers' options that the page offers for the user's file. Each is told from the file unless it is set. */
import { BASKET_FORMS } from "../../src/io/baskets/form.js";
import type { Input } from "../algorithms.js";
import type { Value } from "../controls.js";

export interface ReadingOption {
  readonly name: string;
  readonly label: string;
  readonly stops: readonly Value[];
  /** The one reader that takes it. */
  readonly input?: Input;
}

const ENCODINGS = [
  "utf-8",
  "utf-16le",
  "utf-16be",
  "windows-1250",
  "windows-1251",
  "windows-1252",
  "koi8-r",
  "gbk",
  "gb18030",
  "big5",
  "shift_jis",
  "euc-jp",
  "euc-kr",
];

export const READING_OPTIONS: readonly ReadingOption[] = [
  { name: "encoding", label: "Encoding", stops: ENCODINGS },
  { name: "header", label: "Header", stops: [true, false] },
  { name: "delimiter", label: "Delimiter", stops: [",", ";", "tab", "|", "space"] },
  { name: "decimal", label: "Decimal", stops: [".", ","] },
  { name: "dateOrder", label: "Dates", stops: ["dmy", "mdy", "ymd"], input: "table" },
  { name: "form", label: "Form", stops: BASKET_FORMS, input: "baskets" },
];

/** Those that have no menu, and are set by taking a message's remedy. */
const UNLISTED: readonly Pick<ReadingOption, "name" | "input">[] = [
  ...["format", "missing", "defaultMissing", "skipRows", "skipFooter", "sheet"].map((name) => ({ name })),
  { name: "types", input: "table" },
  { name: "order", input: "baskets" },
  { name: "weight", input: "graph" },
];

const ALL = [...READING_OPTIONS, ...UNLISTED];

export const isReadingOption = (option: string) => ALL.some(({ name }) => name === option);

/** The one reader that takes an option, unless all do. */
export const inputTaking = (option: string) => ALL.find(({ name }) => name === option)?.input;
