import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parquetWriteBuffer } from "hyparquet-writer";
import { readTable } from "orebody/node";
import { afterAll } from "vitest";

export const bytes = (text) => new TextEncoder().encode(text);

export function parquet(columns, rowGroupSize = 2) {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize }));
}

export async function* inPieces(content, size) {
  for (let at = 0; at < content.length; at += size) yield content.subarray(at, at + size);
}

/** A folder that lasts for this test file, and a way to put a file in it. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "orebody-io-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const save = (name, content) => {
    writeFileSync(join(folder, name), content);
    return join(folder, name);
  };
  return { folder, save };
}

/** Each column as [name, type, ...values], with null for a gap and ISO text for a date. */
export function contents(table) {
  const records = table.toRecords();
  const shown = (cell) => (cell instanceof Date ? cell.toISOString().replace("T00:00:00.000Z", "") : cell);
  return table.columns.map(({ name, type }) => [name, type, ...records.map((record) => shown(record[name]))]);
}

export async function read(text, options) {
  return contents(await readTable(typeof text === "string" ? bytes(text) : text, options));
}

export async function notesOf(text, options, reader = readTable) {
  const notes = [];
  await reader(bytes(text), { ...options, onNote: (note) => notes.push(note) });
  return notes.join("\n");
}

export const lines = (length, lineAt) => Array.from({ length }, (_, row) => `${lineAt(row)}\n`).join("");

export async function collect(stream) {
  const items = [];
  for await (const item of stream) items.push(item);
  return items;
}
