/** Orange declares each column's type and role: on two lines below the names, or before each name, as in `cD#kind`. */
import type { ColumnRole, ColumnType } from "../../data/column.js";
import { isNumber } from "../cells/numbers.js";
import type { Sample } from "../formats/grid.js";
import { extensionOf } from "./format.js";
import type { TallHeader } from "./header.js";

const TYPES: readonly (readonly [RegExp, ColumnType])[] = [
  [/^(c|continuous)$/i, "number"],
  // A column of categories may list them instead.
  [/^(d|discrete)$|\S \S/i, "category"],
  [/^(s|string|text)$/i, "text"],
  [/^(t|time)$/i, "date"],
];
const FLAG = /^(c|class|m|meta|i|ignore|w|weight|\S+=\S*|)$/;
const PREFIX = /^(?:([cmi])?([CDST])?)(?<=.)#(?=.)/;

export function orangeHeader({ name, sample, sampleLines }: Sample): TallHeader | undefined {
  const [names, types = [], third = []] = sample;
  const [line] = sampleLines;
  const isNamedSo = extensionOf(name) === "tab";
  const prefixes = names.map((cell) => PREFIX.exec(cell));
  // "C#" begins ordinary names too.
  if (prefixes.some((prefix) => prefix && (isNamedSo || (prefix[1] && prefix[2])))) {
    const columns = prefixes.map((prefix) => declared(prefix?.[2], prefix?.[1]));
    return { names: names.map((cell) => cell.replace(PREFIX, "")), columns, firstLine: line + 1 };
  }
  // With no role to declare, the third line is blank, and so is not in the sample.
  const flags = sampleLines[2] === line + 2 ? third : [];
  const words = types.filter((cell) => /^\S+$/.test(cell));
  if (sampleLines[1] !== line + 1 || words.length === 0 || !words.every(typeOf)) return undefined;
  if (!flags.every((cell) => cell.split(" ").every((word) => FLAG.test(word)))) return undefined;
  // Rows of one-letter categories can look the same, so something else must bear it out.
  const isSpelledOut = [...types, ...flags].some((cell) => /^(continuous|discrete|class|meta)$/.test(cell));
  const headsNumbers = types.some((cell, at) => cell === "c" && isNumber(sample.at(-1)?.[at] ?? ""));
  if (!isNamedSo && !isSpelledOut && !headsNumbers) return undefined;
  return { names, columns: names.map((_, at) => declared(types[at], flags[at])), firstLine: line + 3 };
}

function typeOf(cell: string): ColumnType | undefined {
  return TYPES.find(([spelling]) => spelling.test(cell))?.[1];
}

/** Columns to ignore and row weights stay in the table, but are no features either. */
function declared(type = "", flags = ""): { type?: ColumnType; role?: ColumnRole } {
  const [flag] = flags.split(" ").filter((word) => word && !word.includes("="));
  return { type: typeOf(type), role: flag ? (flag.startsWith("c") ? "target" : "meta") : undefined };
}
