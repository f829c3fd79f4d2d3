/** Rows of cells whose layout is still unknown, with a sample to tell it from. */
import { peek } from "../input/streams.js";
import { LIMITS } from "../limits.js";
import type { Reading } from "../reading.js";
import type { EmptyRows } from "./empty-rows.js";
import { type Block, type Cells, type Sheet, trimmed } from "./sheet.js";
import { rowAt } from "./text-block.js";

const SAMPLE_ROWS = 200;
const SAMPLE_CELLS = 200_000;
const FEWEST_SAMPLE_ROWS = 5;

export interface Sample {
  /** The file's. */
  readonly name: string;
  /** The first rows, trimmed. */
  readonly sample: readonly Cells[];
  readonly sampleLines: readonly number[];
}

export interface Grid extends Sample {
  /** Every row, those of the sample included. */
  readonly blocks: AsyncIterable<Block>;
  /** Those that the blocks have left out so far, if the file is read for a model. */
  readonly empty?: EmptyRows[];
}

/** The first rows of a sheet, trimmed, and the sheet with all of them still to come. */
export async function sampleSheet(sheet: Sheet, reading: Reading): Promise<[sample: readonly Cells[], sheet: Sheet]> {
  const { sample, blocks } = await sampleGrid(sheet.blocks, reading);
  return [sample, { ...sheet, blocks }];
}

export async function sampleGrid(blocks: AsyncIterable<Block>, reading: Reading): Promise<Grid> {
  const sample: Cells[] = [];
  const sampleLines: number[] = [];
  let cells = 0;
  const isEnough = () => sample.length >= SAMPLE_ROWS || (sample.length >= FEWEST_SAMPLE_ROWS && cells >= SAMPLE_CELLS);
  const { all } = await peek(blocks, (block) => {
    for (let at = 0; at < block.lines.length && !isEnough(); at++) {
      const [row, line] = [rowAt(block, at), block.lines[at]];
      if (row.length > LIMITS.columns) {
        throw reading.beyondLimit(`It has more than the limit of ${LIMITS.columns} columns.`, line);
      }
      sample.push(trimmed(row));
      sampleLines.push(line);
      cells += row.length;
    }
    return isEnough();
  });
  return { name: reading.name, sample, sampleLines, blocks: all };
}
