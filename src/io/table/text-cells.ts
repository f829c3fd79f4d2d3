import type { Column } from "../../data/column.js";
import { quote } from "../../data/errors.js";
import { type Block, tidy } from "../formats/sheet.js";
import { TextBlock } from "../formats/text-block.js";
import { detached } from "../input/text.js";
import { LIMITS } from "../limits.js";
import type { Reading } from "../reading.js";
import { typedColumn } from "./column-type.js";
import { Pile } from "./pile.js";
import type { ColumnPlan } from "./plan.js";

const GAP = -1;

/** Collects a column as codes for its different cells, so that each is examined once, whatever it turns out to be. */
export class TextCells {
  readonly plan: ColumnPlan;
  readonly #reading: Reading;
  /** Keyed by the cell both as written and trimmed. */
  readonly #codeOf = new Map<string, number>();
  readonly #values: string[] = [];
  readonly #firstLines: number[] = [];
  readonly #codes = new Pile(Int32Array);

  /** A column that first appears in a later record starts with gaps. */
  constructor(plan: ColumnPlan, reading: Reading, leadingGaps = 0) {
    this.#codes.extend(leadingGaps).fill(GAP);
    this.plan = plan;
    this.#reading = reading;
  }

  add(block: Block, column: number): boolean {
    const { lines } = block;
    const codes = this.#codes.extend(lines.length);
    const codeOf = (cell: string | undefined, row: number) =>
      cell === undefined ? GAP : (this.#codeOf.get(cell) ?? this.#learn(cell, lines[row]));
    if (block instanceof TextBlock) block.encode(column, codeOf, codes);
    else for (let row = 0; row < lines.length; row++) codes[row] = codeOf(block.rows[row][column], row);
    return true;
  }

  finish(): { column: Column; plan: ColumnPlan } {
    const codes = this.#codes.joined();
    return typedColumn({ codes, values: this.#values, firstLines: this.#firstLines }, this.plan, this.#reading);
  }

  /** The cells as they came, with no type told and their values in order of appearance. */
  untyped(): Column {
    const codes = this.#codes.joined();
    return { name: this.plan.name, type: "text", codes, levels: this.#values, declared: true };
  }

  #learn(written: string, line: number): number {
    const { name, verbatim, gaps, mayKeepNA } = this.plan;
    if (this.#codeOf.size >= LIMITS.distinctValues) {
      const problem = `Column ${quote(name)} has more than ${LIMITS.distinctValues} different values.`;
      throw this.#reading.beyondLimit(`${problem} Read the file in batches.`, line);
    }
    const cell = detached(written);
    const value = verbatim ? cell : tidy(cell);
    let code = value === cell ? undefined : this.#codeOf.get(value);
    if (gaps.has(value) && !(mayKeepNA && value === "NA")) code = GAP;
    if (code === undefined) {
      code = this.#values.push(value) - 1;
      this.#firstLines.push(line);
      if (value !== cell) this.#codeOf.set(value, code);
    }
    this.#codeOf.set(cell, code);
    return code;
  }
}
