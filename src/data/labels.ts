import { bigintLabel, isCode, isPlainNumber, meansNoValue } from "./cells.js";
import { DataError, quote } from "./errors.js";
import { isA } from "./realms.js";
import { FEW_NUMBERS } from "./string-type.js";

export type Label = string | number | boolean;

/** A label per row. The type admits missing values, since a table's column may hold them; fitting refuses them. */
export type Labels<L extends Label = Label> = ArrayLike<L | bigint | null | undefined>;

export interface EncodedLabels<L extends Label = Label> {
  /** Sorted: numbers by value, text by code unit, false before true. */
  readonly classes: readonly L[];
  /** Each row's position in `classes`. */
  readonly codes: Int32Array;
}

export function isMissing(value: unknown): value is null | undefined {
  return value === null || value === undefined || Number.isNaN(value);
}

export function isLabel(value: unknown): value is Label {
  return typeof value === "string" || typeof value === "number" || typeof value === "boolean";
}

export function compareLabels(a: Label, b: Label): number {
  return a < b ? -1 : Number(a > b);
}

/** Sorts `seen` and rewrites `codes`, which are positions in it or negative, to match. */
export function sortLevels<L extends Label>(seen: readonly L[], codes: Int32Array): L[] {
  const order = seen.map((_, code) => code).sort((a, b) => compareLabels(seen[a], seen[b]));
  const rank = new Int32Array(seen.length);
  for (let at = 0; at < order.length; at++) rank[order[at]] = at;
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) codes[row] = rank[codes[row]];
  return order.map((code) => seen[code]);
}

/** Whole numbers below this, or below the rows for codes, are looked up in an array, which is quicker than a Map. */
const SMALL_LABELS = 256;

export function encodeLabels<L extends Label>(labels: Labels<L>): EncodedLabels<L> {
  checkIsList(labels);
  if (typeof labels[0] === "bigint") return encodeLabels(withoutBigints(labels) as Labels<L>);
  const codes = new Int32Array(labels.length);
  const codeOf = new Map<unknown, number>();
  const smallCodes = new Int32Array(Math.max(SMALL_LABELS, isA(labels, Int32Array) ? labels.length : 0)).fill(-1);
  const seen: L[] = [];
  for (let row = 0; row < codes.length; row++) {
    const label = labels[row];
    const small = typeof label === "number" && label >>> 0 === label && label < smallCodes.length;
    let code = small ? smallCodes[label] : (codeOf.get(label) ?? -1);
    if (code < 0) {
      checkLabel(label, row, seen[0]);
      code = seen.push(label === 0 ? (0 as L) : (label as L)) - 1; // -0 and 0 are one class
      if (small) smallCodes[label] = code;
      else codeOf.set(label, code);
    }
    codes[row] = code;
  }
  return { classes: sortLevels(seen, codes), codes };
}

/** JSON has no bigints, so they become numbers, or all become strings if one is beyond 2^53. */
function withoutBigints(labels: Labels): Labels {
  const all = Array.from(labels);
  const areExact = all.every((label) => typeof label !== "bigint" || typeof bigintLabel(label) === "number");
  return all.map((label) => (typeof label === "bigint" ? (areExact ? Number : String)(label) : label));
}

/** A bigint or a numeric string as a number, a string that means no value as NaN, and anything else as it is. */
function asNumber(target: Labels[number]): Labels[number] {
  if (typeof target === "bigint") return Number(target);
  if (typeof target !== "string") return target;
  const text = target.trim();
  if (isPlainNumber(text)) return Number(text);
  return meansNoValue(text) ? Number.NaN : target;
}

export function decodeLabels<L extends Label>(classes: readonly L[], codes: ArrayLike<number>): L[] {
  const labels = new Array<L>(codes.length);
  for (let row = 0; row < codes.length; row++) labels[row] = classes[codes[row]];
  return labels;
}

/** Regression targets, checked to be finite numbers. */
export function encodeTargets(targets: Labels): Float64Array {
  checkIsList(targets);
  const values = new Float64Array(targets.length);
  for (let row = 0; row < values.length; row++) {
    const given = targets[row];
    const target = typeof given === "number" ? given : asNumber(given);
    if (typeof target !== "number" || !Number.isFinite(target)) {
      const remedy = isMissing(target) ? "Leave out rows that have no target" : "Regression needs finite numbers";
      throw new DataError(`The target at row index ${row} is ${quote(given)}. ${remedy}.`, { row });
    }
    values[row] = target;
  }
  return values;
}

/** Whole numbers are taken for classes up to FEW_NUMBERS different values, or this many if they look like codes. */
const MAX_CODES = 50;
const MIN_ROWS_PER_CODE = 10;

/** Whether a target looks like classes or like a quantity. */
export function guessTask(y: Labels): "classification" | "regression" {
  checkIsList(y);
  const counts = new Map<number, number>();
  for (let row = 0; row < y.length; row++) {
    const given = y[row];
    const value = asNumber(given);
    if (isMissing(value)) continue;
    if (typeof value !== "number" || (typeof given !== "number" && isCode(String(given)))) return "classification";
    if (counts.set(value, (counts.get(value) ?? 0) + 1).size > MAX_CODES) return "regression";
  }
  const values = [...counts.keys()];
  if (counts.size <= 2) return "classification";
  if (!values.every(Number.isInteger)) return "regression";
  const sizes = [...counts.values()];
  const rows = sizes.reduce((total, size) => total + size);
  // Codes run from 0 or 1 without holes, and many of them are all well used, where a count such as an age has thin tails.
  const areCodes = Math.min(...values) >= 0 && Math.max(...values) <= counts.size;
  if (counts.size > FEW_NUMBERS)
    return areCodes && Math.min(...sizes) >= MIN_ROWS_PER_CODE ? "classification" : "regression";
  return counts.size <= rows / 2 || (areCodes && counts.size < rows) ? "classification" : "regression";
}

function checkIsList(labels: unknown): void {
  if (Array.isArray(labels) || ArrayBuffer.isView(labels)) return;
  throw new DataError(`y must be an array with a value for each row, not ${quote(labels)}.`);
}

function checkLabel(label: unknown, row: number, first: Label | undefined): void {
  const fail = (problem: string) => new DataError(`The label at row index ${row} ${problem}.`, { row });
  if (isMissing(label)) throw fail("is missing. Leave out rows that have no label");
  if (!isLabel(label)) throw fail(`is ${quote(label)}. Labels are strings, numbers or booleans`);
  if (first !== undefined && typeof label !== typeof first) {
    throw fail(`is ${quote(label)} but another is ${quote(first)}. Mixed label types never match; convert them to one`);
  }
}
