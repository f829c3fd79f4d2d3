/** Reports and working as plain text for a terminal. */

import TextTable from "cli-table3";
import { figureText } from "../data/figures.js";
import { partsText } from "../data/part.js";
import { shownOf } from "../data/trace.js";
import type { Step } from "../data/working.js";
import type { Block } from "./document.js";
import { shortLabels } from "./labels.js";
import { type ShownTable, tableTexts } from "./table-texts.js";

/** Control codes, and the marks that reorder text or break a line. */
const UNSAFE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const LONGEST_CELL = 70;
const LONGEST_WRAPPED_CELL = 10 * LONGEST_CELL;
const MAX_INDENT = 12;

/** Users' text with anything that a terminal would obey spelled out, as JSON spells it. */
export function printable(text: string, allowed = ""): string {
  return text.replace(UNSAFE, (code) =>
    allowed.includes(code) ? code : `\\u${code.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function formatBlocks(blocks: readonly Block[]): string {
  return blocks.flatMap((block) => (block.type === "chart" && !block.lines ? [] : [formatBlock(block)])).join("\n\n");
}

/** The working of a fit, or the steps of an explanation, as a textbook would set them out. */
export function formatSteps(steps: readonly Step[]): string {
  const lines = steps.flatMap(({ title, depth = 0, facts = {}, table }) => {
    const figures = Object.entries(facts).map(([name, figure]) => `${name} ${figureText(figure)}`);
    const heading = printable(figures.length > 0 ? `${title}  (${figures.join(", ")})` : title);
    const own = table?.rows.length
      ? [heading, ...tableLines(table, wrappedTexts).map((line) => `  ${line}`), ""]
      : [heading];
    return own.map((line) => line && "  ".repeat(Math.min(depth, MAX_INDENT)) + line);
  });
  return lines.join("\n").trimEnd();
}

function formatBlock(block: Block): string {
  if (block.type === "text") return printable(block.text);
  if (block.type === "steps") return `${printable(block.title)}\n\n${formatSteps(block.steps)}`;
  const lines = block.type === "table" ? tableLines(block) : (block.lines ?? []).map((line) => printable(line));
  const part = block.type === "lines" && block.part && partsText(block.part);
  if (part) lines.push(`(${part})`);
  return [printable(block.title), ...lines.map((line) => `  ${line}`)].join("\n");
}

function tableLines(source: ShownTable, cellTexts = shortTexts): string[] {
  const { columns, rows } = source;
  const { texts, isNumeric } = tableTexts(source);
  const rules = ["top", "bottom"].flatMap((edge) => [edge, `${edge}-mid`, `${edge}-left`, `${edge}-right`]);
  const undrawn = [...rules, "left", "left-mid", "mid", "mid-mid", "right", "right-mid"];
  const table = new TextTable({
    chars: { ...Object.fromEntries(undrawn.map((part) => [part, ""])), middle: "  " },
    style: { head: [], border: [], "padding-left": 0, "padding-right": 0 },
    colAligns: isNumeric.map((isNumber) => (isNumber ? "right" : "left")),
  });
  const cells = texts.map((column) => cellTexts(column));
  table.push(cellTexts(columns), ...rows.map((_, row) => cells.map((column) => column[row])));
  const lines = table
    .toString()
    .split("\n")
    .map((line) => line.trimEnd());
  const shown = shownOf(source);
  return shown ? [...lines, `(${printable(shown)})`] : lines;
}

/** In working, a formula or a list of rows is no use without its middle, so it goes on in the next line. */
function wrappedTexts(texts: readonly string[]): string[] {
  const line = new RegExp(`.{1,${LONGEST_CELL}}(?: |$)|.{${LONGEST_CELL}}`, "gu");
  return shortTexts(texts, LONGEST_WRAPPED_CELL).map((text) =>
    Array.from(text.matchAll(line), ([part]) => part.trimEnd()).join("\n"),
  );
}

function shortTexts(texts: readonly string[], length = LONGEST_CELL): string[] {
  return shortLabels(
    texts.map((text) => printable(text)),
    length,
  );
}
