import { DataError, quote } from "../../data/errors.js";
import { type Features, type Frame, frame, toFrame } from "../../data/frame.js";
import { sparseOf } from "../../data/input.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import { columnNames, columnsOf, distinctNames, numericSchema, type Schema, schemaOf } from "../../data/schema.js";
import { emptySparse, isSparse, type SparseMatrix, toDense } from "../../data/sparse.js";

export type Block = Matrix | SparseMatrix;

export function schemaOfBlock(block: Features): Schema {
  return isSparse(block) ? (block.schema ?? numericSchema(block.cols)) : toFrame(block).schema;
}

/**
 * Where names clash, a column that came into its block's step under that name keeps it: the word "price" in a text must
 * not pass for the column price.
 */
export function stackedSchema(blocks: readonly Block[], named: boolean, inputs: readonly Schema[] = []): Schema {
  if (blocks.length === 1 && isSparse(blocks[0]) && blocks[0].schema?.named === named) return blocks[0].schema;
  const all = blocks.flatMap((block, at) => {
    const given = new Set(inputs[at] ? columnNames(inputs[at]) : []);
    return columnsOf(schemaOfBlock(block)).map((column) => ({ column, isNew: !given.has(column.name) }));
  });
  const claims = all.toSorted((a, b) => Number(a.isNew) - Number(b.isNew));
  for (const [at, column] of distinctNames(claims.map(({ column }) => column)).entries()) claims[at].column = column;
  return schemaOf(
    all.map(({ column }) => column),
    named,
  );
}

export function weighted(block: Block, weight: number): Block {
  const schema = schemaOfBlock(block);
  const { name } = columnsOf(schema).find(({ type }) => type !== "number") ?? {};
  if (name !== undefined)
    throw new DataError(`Only numbers can be given a weight, and ${quote(name)} is not one.`, { column: name });
  const times = (values: Float64Array) => values.map((value) => value * weight);
  return isSparse(block)
    ? { ...block, values: times(block.values) }
    : frame({ ...block, data: times(block.data) }, schema);
}

/** The blocks side by side, as one dense frame. */
export function stackDense(blocks: readonly Block[], schema: Schema): Frame {
  const stacked = matrix(blocks[0].rows, schema.width);
  let texts: readonly string[] = [];
  let first = 0;
  for (const block of blocks) {
    const { rows, cols, data, texts: own = [] } = toFrame(isSparse(block) ? toDense(block) : block);
    for (let column = 0; column < cols; column++) {
      const shift = schema.columns?.[first + column].type === "text" ? texts.length : 0;
      for (let row = 0; row < rows; row++)
        stacked.data[row * schema.width + first + column] = data[row * cols + column] + shift;
    }
    texts = texts.concat(own);
    first += cols;
  }
  return frame(stacked, schema, texts);
}

/** The blocks side by side, as one sparse matrix. They must hold numbers alone. */
export function stackSparse(blocks: readonly Block[], schema: Schema): SparseMatrix {
  const parts = blocks.map(sparseOf);
  if (parts.length === 1) return { ...parts[0], schema };
  const count = parts.reduce((sum, { values }) => sum + values.length, 0);
  const stacked = emptySparse(parts[0].rows, schema.width, count);
  for (let row = 0, to = 0; row < stacked.rows; row++) {
    let first = 0;
    for (const { cols, indptr, indices, values } of parts) {
      for (let at = indptr[row]; at < indptr[row + 1]; at++, to++) {
        stacked.indices[to] = first + indices[at];
        stacked.values[to] = values[at];
      }
      first += cols;
    }
    stacked.indptr[row + 1] = to;
  }
  return { ...stacked, schema };
}
