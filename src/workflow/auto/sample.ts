/** A fair sample of data that comes in batches. Every short run of rows draws a lot, and the lowest lots stay. */
import { buildColumn, type Column, isCoded } from "../../data/column.js";
import { Random } from "../../data/random.js";
import { emptySparse, type SparseMatrix } from "../../data/sparse.js";
import { Table } from "../../data/table.js";
import { positionsWhere } from "../../data/vector.js";
import { type Part, takePart } from "./part.js";

/** Late batches add few rows or none, but each has a cost of its own until it is joined to the others. */
const MOST_PIECES = 32;
/** Neighbours are drawn together, or the sample would not show that a subject has several rows. */
const RUN_ROWS = 4;
const FEWEST_RUNS = 100;

/** At most `size` rows, in the data's order, and their positions in it. It holds about twice as many meanwhile. */
export async function drawSample(parts: AsyncIterable<Part>, size: number, seed = 0) {
  const random = Random.seeded(seed, "sample");
  let pieces: Part[] = [];
  let drawn: { position: number; lot: number }[] = [];
  let [position, lot, bar] = [0, 0, 1];
  const run = size < FEWEST_RUNS * RUN_ROWS ? 1 : RUN_ROWS;
  const thin = () => {
    bar = Float64Array.from(drawn, (row) => row.lot).sort()[size] ?? bar;
    const staying = positionsWhere(drawn.length, (at) => drawn[at].lot < bar);
    pieces = [joined([takePart(joined(pieces), staying)])];
    drawn = Array.from(staying, (at) => drawn[at]);
  };
  for await (const part of parts) {
    const rows: number[] = [];
    for (let row = 0; row < part.table.rows; row++, position++) {
      if (position % run === 0) lot = random.uniform();
      if (lot >= bar) continue;
      rows.push(row);
      drawn.push({ position, lot });
    }
    pieces.push(joined([takePart(part, Int32Array.from(rows))]));
    if (drawn.length >= 2 * size || pieces.length >= MOST_PIECES) thin();
  }
  thin();
  return { sample: pieces[0], positions: drawn.map((row) => row.position) };
}

/** The sample and then the other rows, so that a learner starts from all kinds of row and still sees each once. */
export async function* sampleFirst(sample: Part, positions: readonly number[], parts: AsyncIterable<Part>) {
  yield sample;
  let [position, next] = [0, 0];
  for await (const part of parts) {
    const others: number[] = [];
    for (let row = 0; row < part.table.rows; row++, position++) {
      if (position === positions[next]) next++;
      else others.push(row);
    }
    if (others.length > 0) yield takePart(part, Int32Array.from(others));
  }
}

/** One below the other, without the categories that no row has. */
function joined(parts: readonly Part[]): Part {
  const tables = parts.map(({ table }) => table);
  const table = new Table(tables[0].names.map((name) => joinedColumn(name, tables)));
  return { table, sparse: parts[0].sparse && joinedSparse(parts.flatMap(({ sparse }) => sparse ?? [])) };
}

/** The last table has the say on the type, since a column that starts blank gets its own only later. */
function joinedColumn(name: string, tables: readonly Table[]): Column {
  const columns = tables.map((table) => table.stored(name));
  const last = columns[columns.length - 1];
  const all: Column = Object.assign({}, ...columns.filter(({ type }) => type === last.type));
  if (isCoded(all) && all.declared)
    return { ...all, codes: Int32Array.from(columns.flatMap((column) => (isCoded(column) ? [...column.codes] : []))) };
  const cells = ([] as unknown[]).concat(...tables.map((table) => Array.from<unknown>(table.column(name))));
  return { ...all, ...buildColumn(name, cells, last.type) };
}

function joinedSparse(pieces: readonly SparseMatrix[]): SparseMatrix {
  const total = (of: (piece: SparseMatrix) => number) => pieces.reduce((sum, piece) => sum + of(piece), 0);
  const [rows, count] = [total((piece) => piece.rows), total((piece) => piece.values.length)];
  const all = emptySparse(rows, Math.max(...pieces.map(({ cols }) => cols)), count);
  let row = 0;
  for (const piece of pieces) {
    const start = all.indptr[row];
    all.indices.set(piece.indices, start);
    all.values.set(piece.values, start);
    for (const end of piece.indptr.subarray(1)) all.indptr[++row] = start + end;
  }
  return all;
}
