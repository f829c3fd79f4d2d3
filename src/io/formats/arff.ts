/** Weka's ARFF: declared attributes, then rows that are dense (`1,'a b',?`) or sparse (`{0 1, 3 x}`). */
import { quote } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import type { Chunks } from "../input/bytes.js";
import { peek } from "../input/streams.js";
import { forEachLine, fromLine, type Passage, passages } from "../input/text.js";
import type { Reading } from "../reading.js";
import { dateRewriter } from "./arff-dates.js";
import { addRow, type Block, emptyBlock, type Row, type Sheet, type SheetColumn } from "./sheet.js";

type Fail = (problem: string) => Error;

interface Attribute extends SheetColumn {
  /** Rewrites a date from the attribute's own pattern to ISO 8601. */
  readonly toIso?: (cell: string, fail: Fail) => string;
}

/** A quoted value, a brace, a comment, a bare value or a quote that never closes. Commas and spaces only separate. */
const TOKEN = /'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|[{}]|%.*|[^\s,{}%'"][^\s,{}%]*|['"]/g;
/** As in Java: a character's code in octal or in hexadecimal, or a single character. */
const ESCAPE = /\\(?:([0-3][0-7]{2}|[0-7]{1,2})|u([\da-fA-F]{4})|(.))/g;
const CONTROLS: Readonly<Record<string, string>> = { a: "\x07", b: "\b", f: "\f", n: "\n", r: "\r", t: "\t", v: "\v" };
/** Bounds the memory that a passage of sparse rows takes once it is dense. */
const BLOCK_CELLS = 2 ** 18;

export async function openArff(chunks: Chunks, reading: Reading): Promise<Sheet> {
  const columns: Attribute[] = [];
  let dataLine = 0;
  const { all } = await peek(passages(chunks, reading), (passage) => {
    forEachLine(passage, (text, line) => {
      if (dataLine > 0) return;
      const [keyword, ...rest] = tokensOf(text, line, reading);
      if (/^@data$/i.test(keyword)) dataLine = line + 1;
      else if (/^@attribute$/i.test(keyword))
        columns.push(attributeOf(withoutWeight(rest, "attributes", reading), line, reading));
      else if (keyword !== undefined && !/^@relation$/i.test(keyword)) {
        throw reading.error(`An ARFF header has @relation, @attribute and @data lines, not ${quote(text)}.`, line);
      }
    });
    return dataLine > 0;
  });
  if (dataLine === 0 || columns.length === 0) throw reading.error("ARFF needs @attribute lines, then a @data line.");
  const names = new Set<string>();
  const repeated = columns.find(({ name }) => names.size === names.add(name).size);
  if (repeated) throw reading.error(`Two attributes are called ${quote(repeated.name)}; rename one.`);
  return { columns, blocks: dataBlocks(all, dataLine, columns, reading), verbatim: true, decimal: "." };
}

function tokensOf(text: string, line: number, reading: Reading): string[] {
  const tokens: string[] = text.match(TOKEN) ?? [];
  if (tokens.at(-1)?.startsWith("%")) tokens.pop();
  if (tokens.includes("'") || tokens.includes('"')) throw reading.error("A quote is never closed.", line);
  return tokens;
}

function unquote(token: string): string {
  if (token[0] !== "'" && token[0] !== '"') return token;
  return token.slice(1, -1).replace(ESCAPE, (_, octal?: string, hex?: string, letter = "") => {
    const code = octal ?? hex;
    return code ? String.fromCharCode(Number.parseInt(code, octal ? 8 : 16)) : (CONTROLS[letter] ?? letter);
  });
}

function attributeOf([written = "", kind = "", ...rest]: string[], line: number, reading: Reading): Attribute {
  const name = unquote(written);
  if (kind === "{" && rest.at(-1) === "}" && !rest.includes("{")) {
    return { name, type: "category", levels: [...new Set(rest.slice(0, -1).map(unquote))] };
  }
  if (/^(numeric|real|integer)/i.test(kind)) return { name, type: "number" };
  if (/^string$/i.test(kind)) return { name, type: "text" };
  if (/^date$/i.test(kind)) {
    const pattern = rest.map(unquote).join(" ");
    return { name, type: "date", toIso: pattern ? dateRewriter(pattern, reading.options) : undefined };
  }
  const types = "numeric, string, date or a list on one line, such as {yes, no}";
  throw reading.error(`Attribute ${quote(name)} has the type ${quote(kind)}. The types are ${types}.`, line);
}

async function* dataBlocks(
  all: AsyncIterable<Passage>,
  dataLine: number,
  columns: readonly Attribute[],
  reading: Reading,
): AsyncGenerator<Block> {
  // An omitted sparse cell is 0, which for a category is its first value.
  const zeros = columns.map(({ type, levels }) =>
    type === "date" ? "1970-01-01" : type === "number" ? "0" : levels?.[0],
  );
  for await (const passage of all) {
    const lines: [string, number][] = [];
    forEachLine(fromLine(passage, dataLine), (text, line) => lines.push([text, line]));
    let block = emptyBlock();
    for (const [text, line] of lines) {
      const tokens = withoutWeight(tokensOf(text, line, reading), "rows", reading);
      if (tokens.length === 0) continue;
      const fail = (problem: string) => reading.error(problem, line);
      addRow(
        block,
        tokens[0] === "{" ? sparseRow(tokens, columns, zeros, fail) : denseRow(tokens, columns, fail),
        line,
      );
      if (block.rows.length * columns.length < BLOCK_CELLS) continue;
      yield block;
      block = emptyBlock();
    }
    yield block;
  }
}

function withoutWeight(tokens: string[], owners: "rows" | "attributes", reading: Reading): string[] {
  // Braces straight after an attribute's name hold its only category.
  const fewestBefore = owners === "rows" ? 1 : 2;
  if (tokens.length < fewestBefore + 3 || tokens.at(-1) !== "}" || tokens.at(-3) !== "{") return tokens;
  reading.note(`Its ${owners} have weights in braces, which are not read.`);
  return tokens.slice(0, -3);
}

function cellOf(token: string, { toIso }: Attribute, fail: Fail): string | undefined {
  if (token === "?") return undefined;
  return toIso ? toIso(unquote(token), fail) : unquote(token);
}

function denseRow(tokens: readonly string[], columns: readonly Attribute[], fail: Fail): Row {
  if (tokens.length === columns.length) return tokens.map((token, at) => cellOf(token, columns[at], fail));
  const problem = `The row has ${counted(tokens.length, "value")} for ${counted(columns.length, "attribute")}.`;
  throw fail(`${problem} Quote values that hold spaces or commas, and write ? for a missing value.`);
}

function sparseRow(tokens: readonly string[], columns: readonly Attribute[], zeros: Row, fail: Fail): Row {
  if (tokens.at(-1) !== "}" || tokens.length % 2 === 1) throw fail("A sparse row is written {index value, ...}.");
  const row = [...zeros];
  for (let at = 1; at < tokens.length - 1; at += 2) {
    const index = /^\d+$/.test(tokens[at]) ? Number(tokens[at]) : columns.length;
    if (index >= columns.length) throw fail(`${quote(tokens[at])} is not an index from 0 to ${columns.length - 1}.`);
    row[index] = cellOf(tokens[at + 1], columns[index], fail);
  }
  return row;
}
