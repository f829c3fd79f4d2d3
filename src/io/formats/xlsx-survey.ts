/**
 * Looks a workbook over before it is parsed. The parser unzips each part whole and pads each sheet to a rectangle, so a
 * tiny file could exhaust memory: a zip bomb, or one stray value in the far corner of a sheet.
 */
import { LIMITS } from "../limits.js";
import type { Reading } from "../reading.js";

export interface Survey {
  /** Holds every value of every sheet. Cells beyond it have formatting alone. */
  readonly used: Extent;
  /** The positions of the tabs that hold no cells, such as charts. The parser fails on those. */
  readonly charts: ReadonlySet<number>;
  readonly countsFrom1904: boolean;
  /** Its writer does not vouch for the saved values of its formulas. */
  readonly awaitsCalculation: boolean;
  /** The XML of the number formats and other styles. */
  readonly styles: string;
}

interface Extent {
  rows: number;
  columns: number;
}

/** The start of a row or a cell, and its address if it has one. */
const ROW_OR_CELL = /<(?:\w+:)?(?:row|c)(?=[\s/>])(?:[^<>]*?\sr=["']([A-Z]*)(\d+))?[^<>]*/g;
const UNCALCULATED = /<(?:\w+:)?calcPr\s[^<>]*(?:fullCalcOnLoad=["'](?:1|true)|calcOnSave=["'](?:0|false))/;
const BEFORE_A = "A".charCodeAt(0) - 1;

export async function surveyWorkbook(bytes: Uint8Array, reading: Reading): Promise<Survey> {
  const { ZipReader, Uint8ArrayReader } = await import("@zip.js/zip.js/lib/zip-core-custom.js");
  // The reader stops at a part that is larger than it says. Checksums are left to the parser.
  const options = { useWebWorkers: false, checkCrc32: false };
  const entries = await new ZipReader(new Uint8ArrayReader(bytes), options).getEntries();
  if (entries.reduce((total, entry) => total + entry.uncompressedSize, 0) > LIMITS.documentBytes) {
    const limit = `${LIMITS.documentBytes / 2 ** 20} MiB`;
    throw reading.beyondLimit(`Unzipped, it is over the limit of ${limit}. Save it as CSV.`);
  }
  const parts: Record<string, string> = { "workbook.xml": "", "workbook.xml.rels": "", "styles.xml": "" };
  const used = { rows: 1, columns: 1 };
  const sheets: Extent[] = [];
  for (const entry of entries) {
    if (entry.directory) continue;
    const name = entry.filename.slice(entry.filename.lastIndexOf("/") + 1);
    const sheet = new SheetExtent(used);
    const visit = Object.hasOwn(parts, name) ? (xml: string) => (parts[name] += xml) : (xml: string) => sheet.add(xml);
    await entry.getData(wholeTags(visit));
    sheets.push(sheet);
  }
  checkCells(sheets, used, reading);
  return {
    used,
    charts: chartsOf(parts["workbook.xml"], parts["workbook.xml.rels"]),
    countsFrom1904: /<(?:\w+:)?workbookPr\s[^<>]*date1904=["'](?:1|true)/.test(parts["workbook.xml"]),
    awaitsCalculation: UNCALCULATED.test(parts["workbook.xml"]),
    styles: parts["styles.xml"],
  };
}

/** Hands on a part's text in pieces that end between tags. */
function wholeTags(visit: (xml: string) => void): WritableStream<Uint8Array> {
  const decoder = new TextDecoder();
  let rest = "";
  return new WritableStream({
    write(bytes) {
      const text = decoder.decode(bytes, { stream: true });
      const end = text.lastIndexOf(">") + 1;
      if (end > 0) visit(rest + text.slice(0, end));
      rest = end > 0 ? text.slice(end) : rest + text;
    },
  });
}

/** How far the cells of a sheet reach. `used` is stretched over those that have content. */
class SheetExtent implements Extent {
  rows = 0;
  columns = 0;
  readonly #used: Extent;
  #isSheet = false;
  #row = 0;
  #column = 0;

  constructor(used: Extent) {
    this.#used = used;
  }

  add(xml: string): void {
    this.#isSheet ||= /<(?:\w+:)?sheetData\b/.test(xml);
    if (!this.#isSheet) return;
    for (let match = ROW_OR_CELL.exec(xml); match; match = ROW_OR_CELL.exec(xml)) {
      const { 0: tag, 1: letters, 2: number } = match;
      // Without an address, a row or a cell follows the one before.
      const isRow = !letters && /^<(?:\w+:)?row\b/.test(tag);
      this.#row = number ? Number(number) : this.#row + Number(isRow);
      this.#column = isRow ? 0 : letters ? columnNumber(letters) : this.#column + 1;
      if (isRow) continue;
      stretch(this, this.#row, this.#column);
      if (!tag.endsWith("/")) stretch(this.#used, this.#row, this.#column);
    }
  }
}

function stretch(extent: Extent, row: number, column: number): void {
  extent.rows = Math.max(extent.rows, row);
  extent.columns = Math.max(extent.columns, column);
}

/** A is 1, Z is 26 and AA is 27. */
function columnNumber(letters: string): number {
  let number = 0;
  for (let at = 0; at < letters.length; at++) number = 26 * number + letters.charCodeAt(at) - BEFORE_A;
  return number;
}

function checkCells(sheets: readonly Extent[], used: Extent, reading: Reading): void {
  let cells = 0;
  for (const sheet of sheets) {
    const [rows, columns] = [Math.min(sheet.rows, used.rows), Math.min(sheet.columns, used.columns)];
    cells += rows * columns;
    if (cells <= LIMITS.workbookCells && rows * columns <= LIMITS.sheetCells) continue;
    const limit = `${LIMITS.sheetCells} cells in a sheet or ${LIMITS.workbookCells} in all`;
    const problem = `A sheet reaches row ${rows} and column ${columns}, beyond the limit of ${limit}.`;
    throw reading.beyondLimit(`${problem} Delete any stray cell far from the table, or save the sheet as CSV.`);
  }
}

function chartsOf(workbook: string, relationships: string): Set<number> {
  const idOf = (tag: string) => /[\s:]id=["']([^"']*)/i.exec(tag)?.[1];
  const others = relationships.match(/<[^<>]*\/(?:chart|dialog|xl(?:Intl)?Macro)sheet["'][^<>]*/g) ?? [];
  const ids = new Set(others.map(idOf));
  const tabs = (workbook.match(/<(?:\w+:)?sheet\s[^<]*/g) ?? []).map(idOf).filter(Boolean);
  return new Set(tabs.flatMap((id, at) => (ids.has(id) ? [at] : [])));
}
