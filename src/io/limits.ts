/** Each limit is well above real use. It turns a crash or a hang on a damaged or hostile file into a message. */
const MIB = 2 ** 20;

export const LIMITS = {
  /** Bytes of a file that is read whole, after unzipping. Batches have no such limit. */
  fileBytes: 2048 * MIB,
  /** Bytes of a JSON file, a model or an unzipped workbook, which are parsed as one string. V8 stops at 512 MiB. */
  documentBytes: 500 * MIB,
  /** Characters in a line, or in a row whose quoted cells span lines. */
  rowLength: 32 * MIB,
  columns: 100_000,
  /** Cells in one table. A sparse file can describe far more cells than it has bytes. */
  cells: 500_000_000,
  /** Cells of all sheets, each counted up to its last row and column. */
  workbookCells: 50_000_000,
  /** Cells of one sheet, counted likewise. The workbook parser stops here. */
  sheetCells: 20_000_000,
  /** Different values in a column of categories or text. A Map holds 2^24. */
  distinctValues: 16_000_000,
  /** Objects and arrays inside one another in JSON. */
  nesting: 64,
} as const;
