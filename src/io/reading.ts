import type { ColumnRole } from "../data/column.js";
import { FileError, LimitError } from "../data/errors.js";
import { say, type Wording } from "../data/message.js";
import { type ReadTableOptions, withSchemaHints } from "./options.js";
import type { Finding } from "./sniff/finding.js";

/** One reading of one file: its name and options, and the way to speak about it. */
export class Reading {
  readonly name: string;
  readonly options: ReadTableOptions;
  /** Of delimited text, once it is known. */
  delimiter?: string;
  /** Whether tables come with the text of their cells. */
  keepsText = false;
  /** Whether an empty row keeps its place, as it always does for a model. */
  readonly keepsEmptyRows: boolean;
  /** With `keepsText`, by row and column: the numbers of a typed format whose cells spell them otherwise. */
  readonly plainNumbers = new WeakMap<object, string[]>();
  /** Of the columns for which the file declares one. */
  readonly roles = new Map<string, ColumnRole>();
  readonly #told = new Set<string>();
  #unit = "line";

  constructor(name: string, options: ReadTableOptions & { readonly keepEmptyRows?: boolean }) {
    this.name = name;
    this.options = withSchemaHints(options);
    this.keepsEmptyRows = Boolean(options.keepEmptyRows || options.schema || options.hints);
  }

  error(problem: Wording, line?: number): FileError {
    return new FileError(say`${this.#place(line)}: ${problem}`);
  }

  beyondLimit(problem: Wording, line?: number): LimitError {
    return new LimitError(say`${this.#place(line)}: ${problem}`);
  }

  /** Each topic is told once, however many rows or passes raise it. */
  note(text: Wording, topic = String(text)): void {
    if (this.#told.has(topic)) return;
    this.#told.add(topic);
    const message = say`${this.name}: ${text}`;
    this.options.onNote?.(message.text);
    this.options.onMessage?.(message);
  }

  /** What was found, once its notes are told. A problem is thrown. */
  accept<T>(finding: Finding<T>): T {
    if ("problem" in finding) throw this.error(finding.problem, finding.line);
    for (const note of finding.notes ?? []) this.note(note);
    return finding.found;
  }

  /** For workbooks and JSON documents, whose rows do not lie on lines. */
  speakOfRows(): void {
    this.#unit = "row";
  }

  lineName(line: number): string {
    return `${this.#unit} ${line}`;
  }

  #place(line?: number): string {
    return line === undefined ? this.name : `${this.name}, ${this.lineName(line)}`;
  }
}
