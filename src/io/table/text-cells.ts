import { withRoom } from "../../compute/growing.js";
import type { Column } from "../../data/column.js";
import { quote } from "../../data/errors.js";
import { cellAt } from "../formats/even-block.js";
import { type Block, tidy } from "../formats/sheet.js";
import { detached } from "../input/text.js";
import { LIMITS } from "../limits.js";
import type { Reading } from "../reading.js";
import { typedColumn } from "./column-type.js";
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
  #codes: Int32Array<ArrayBuffer>;
  #length: number;

  /** A column that first appears in a later record starts with gaps. */
  constructor(plan: ColumnPlan, reading: Reading, leadingGaps = 0) {
    this.#codes = new Int32Array(leadingGaps).fill(GAP);
    this.#length = leadingGaps;
    this.plan = plan;
    this.#reading = reading;
  }

  add(block: Block, column: number): boolean {
    const { lines } = block;
    const start = this.#length;
    const codes = withRoom(this.#codes, start + lines.length);
    for (let row = 0; row < lines.length; row++) {
      const cell = cellAt(block, row, column);
      codes[start + row] = cell === undefined ? GAP : (this.#codeOf.get(cell) ?? this.#learn(cell, lines[row]));
    }
    this.#codes = codes;
    this.#length += lines.length;
    return true;
  }

  finish(): { column: Column; plan: ColumnPlan } {
    const codes = this.#codes.slice(0, this.#length);
    return typedColumn({ codes, values: this.#values, firstLines: this.#firstLines }, this.plan, this.#reading);
  }

  /** The cells as they came, with no type told and their values in order of appearance. */
  untyped(): Column {
    const codes = this.#codes.slice(0, this.#length);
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
