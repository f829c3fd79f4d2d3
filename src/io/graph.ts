/** Edge lists: `from to [weight]` on each line, or a table with columns for the three. */

import { type Graph, graph } from "../algorithms/pagerank/graph.js";
import { quote, quoteList } from "../data/errors.js";
import { say, setting } from "../data/message.js";
import { gapMarkers } from "./cells/gaps.js";
import { noteLookAlikes } from "./cells/look-alikes.js";
import { isNumber, provenMark, writtenNumber } from "./cells/numbers.js";
import { WHITE_SPACE } from "./formats/delimited.js";
import { DELIMITERS, guessDelimiter } from "./formats/delimiter.js";
import { type Grid, sampleGrid } from "./formats/grid.js";
import { byTypes } from "./formats/header.js";
import { layOut } from "./formats/layout.js";
import { openRows } from "./formats/open.js";
import { type Block, type Cells, forEachRow, type Row, type Sheet, type SheetColumn, tidy } from "./formats/sheet.js";
import type { Input } from "./input/format.js";
import { mapStream, peek } from "./input/streams.js";
import type { FileOptions } from "./options.js";
import type { Reading } from "./reading.js";
import { findColumn } from "./table/plan.js";

export interface ReadGraphOptions extends FileOptions {
  /** Columns, by name or, in a file with no header, counted from "1". */
  readonly source?: string;
  readonly target?: string;
  /** By default, the column called weight, or the third of three unnamed ones. False reads no weights. */
  readonly weight?: string | false;
  readonly directed?: boolean;
}

const SOURCE = /^(?:source|src|from|origin)(?:[ _]?node)?(?:[ _]?id)?$/i;
const TARGET = /^(?:target|tgt|dst|dest|destination|to)(?:[ _]?node)?(?:[ _]?id)?$/i;
const WEIGHT = /^weights?$/i;
const SAMPLE_ROWS = 200;

interface EdgeColumns {
  readonly source: number;
  readonly target: number;
  readonly weight?: number;
}

export async function edgeList(input: Input, reading: Reading, options: ReadGraphOptions): Promise<Graph<string>> {
  const opened = await openRows(input, reading, edgeDelimiter);
  const sheet = "columns" in opened ? opened : await edgeSheet(opened, reading, options);
  const { source, target, weight } = edgeColumns(sheet.columns, reading, options);
  const { head, all } = await peek(sheet.blocks, ({ rows }) => rows.length > 0);
  const sample = head.flatMap(({ rows }) => rows.slice(0, SAMPLE_ROWS));
  const weightOf = weight === undefined ? undefined : weightReader(weight, sample, reading);
  const edges = { from: [] as string[], to: [] as string[], weight: weightOf && ([] as number[]) };
  const missing = new Set(["", ...(options.missing ?? [])]);
  await forEachRow(all, (row, line) => {
    const [from, to] = [tidy(row[source] ?? ""), tidy(row[target] ?? "")];
    if (missing.has(from) || missing.has(to))
      throw reading.error("An edge needs both its ends. Complete or delete it.", line);
    edges.from.push(from);
    edges.to.push(to);
    if (weightOf) edges.weight?.push(weightOf(row, line));
  });
  const built = graph(edges, { directed: options.directed });
  noteLookAlikes(built.nodes, "nodes", reading);
  return built;
}

/** Every line has two cells or more, so without a mark on most lines, white space must part them. */
function edgeDelimiter(sample: string, reading: Reading): string {
  const lines = sample.trim().split("\n");
  const isMarked = DELIMITERS.some((mark) => 2 * lines.filter((line) => line.includes(mark)).length >= lines.length);
  return isMarked ? guessDelimiter(sample, reading) : WHITE_SPACE;
}

/** Unlike a table's, an edge list's comments may be as wide as its rows, and its weights may be left off. */
async function edgeSheet({ sample, blocks }: Grid, reading: Reading, options: ReadGraphOptions): Promise<Sheet> {
  if (sample[0]?.[0].startsWith("%%MatrixMarket") && options.skipRows === undefined) {
    throw reading.error(say`It is a Matrix Market file. Pass ${setting("skipRows")} to start below its line of sizes.`);
  }
  const grid = await sampleGrid(mapStream(blocks, withoutComments), reading);
  return layOut(grid, reading, {
    guessHeader: (first, below) => isHeader(first, below, reading, options),
    fewestCells: 2,
  });
}

function withoutComments({ rows, lines }: Block): Block {
  const isEdge = (row: Row) => !/^(?:[#%]+(?:\s|$)|```)/.test(row[0] ?? "");
  return { rows: rows.filter(isEdge), lines: lines.filter((_, at) => isEdge(rows[at])) };
}

function isHeader(first: Cells, below: readonly Cells[], reading: Reading, options: ReadGraphOptions): boolean {
  const isNamed = [options.source, options.target, options.weight].some((name) => name && !/^\d+$/.test(name));
  if (isNamed || (first.some((cell) => SOURCE.test(cell)) && first.some((cell) => TARGET.test(cell)))) return true;
  const nodes = new Set(below.flat());
  if (first.slice(0, 2).some((cell) => nodes.has(cell))) return false;
  const verdict = byTypes(first, below, options);
  if (verdict)
    reading.note(say`Took ${quoteList(first)} for a header. If it is an edge, pass ${setting("header", false)}.`);
  if (verdict === undefined && below.length > 1) {
    reading.note(say`Took ${quoteList(first)} for an edge. If it is a header, pass ${setting("header", true)}.`);
  }
  return verdict ?? false;
}

function edgeColumns(columns: readonly SheetColumn[], reading: Reading, options: ReadGraphOptions): EdgeColumns {
  const find = (given: string | undefined, usual: RegExp) =>
    given === undefined ? columns.findIndex(({ name }) => usual.test(name)) : findColumn(given, columns, reading);
  const named = [find(options.source, SOURCE), find(options.target, TARGET), find(options.weight || undefined, WEIGHT)];
  const others = [...columns.keys()].filter((at) => !named.includes(at) && !columns[at].spare);
  const isUnnamed = columns.every(({ name }, at) => name === String(at + 1));
  const unknownEnds = named.slice(0, 2).filter((at) => at < 0).length;
  if (
    others.length < unknownEnds ||
    (unknownEnds > 0 && others.length > unknownEnds + 1) ||
    (named[0] >= 0 && named[0] === named[1])
  ) {
    const remedy = say`Pass ${setting("source")} and ${setting("target")}, or ${setting("delimiter")}.`;
    throw reading.error(
      say`Which two of the columns ${quoteList(columns.map(({ name }) => name))} hold an edge's ends? ${remedy}`,
    );
  }
  const [source = 0, target = 0] = named.slice(0, 2).map((at) => (at < 0 ? others.shift() : at));
  if (options.weight === false) return { source, target };
  if (named[2] >= 0) return { source, target, weight: named[2] };
  if (isUnnamed && unknownEnds === 2 && others.length === 1) return { source, target, weight: others[0] };
  if (others.length > 0) {
    const [from, to, unused] = [source, target, others[0]].map((at) => quote(columns[at].name));
    reading.note(
      say`Edges run from ${from} to ${to} and weigh 1. To use a column such as ${unused}, pass ${setting("weight")}.`,
    );
  }
  return { source, target };
}

function weightReader(column: number, sample: readonly Row[], reading: Reading): (row: Row, line: number) => number {
  const mark = reading.options.decimal ?? provenMark(sample.map((row) => row[column] ?? ""));
  const gaps = gapMarkers(reading.options);
  return (row, line) => {
    const cell = row[column]?.trim() ?? "";
    if (gaps.has(cell)) {
      reading.note(`Edges with no weight, as on line ${line}, weigh 1.`, "no weight");
      return 1;
    }
    const weight = mark === undefined && cell.includes(",") ? Number.NaN : writtenNumber(cell, mark ?? ".");
    if (weight >= 0 && weight < Infinity) return weight;
    const remedy =
      isNumber(cell) && Number.isNaN(weight)
        ? say`Pass ${setting("decimal")}`
        : say`Correct it, or pass ${setting("weight", false)}`;
    throw reading.error(say`A weight is a number from 0 up, not ${quote(cell)}. ${remedy}.`, line);
  };
}
