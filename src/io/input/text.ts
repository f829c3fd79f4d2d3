import * as commonEncodings from "@exodus/bytes/encoding-lite.js";
import { OptionError, quote } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { LIMITS } from "../limits.js";
import type { Reading } from "../reading.js";
import { type Chunks, limited } from "./bytes.js";
import { peek } from "./streams.js";

/** Whole lines of a file. Each ends in LF or CRLF. */
export interface Passage {
  readonly text: string;
  /** The number of its first line, counted from 1. */
  readonly line: number;
}

async function openDecoder(start: Uint8Array, { options: { encoding } }: Reading) {
  // The tables of the East Asian encodings are loaded only when an encoding is named.
  const library = encoding ? await import("@exodus/bytes/encoding.js") : commonEncodings;
  try {
    return new library.TextDecoder(library.getBOMEncoding(start) ?? encoding, { fatal: true });
  } catch {
    const examples = "utf-8, utf-16le, windows-1252, gbk, big5 or shift_jis";
    throw new OptionError(`${quote(encoding)} is not an encoding. Use a name such as ${examples}.`, "encoding");
  }
}

async function* decode(chunks: Chunks, reading: Reading): AsyncGenerator<string> {
  const { head, all } = await peek(chunks, () => true);
  const decoder = await openDecoder(head[0] ?? new Uint8Array(), reading);
  const decodeChunk = (chunk?: Uint8Array) => {
    try {
      return decoder.decode(chunk, { stream: chunk !== undefined });
    } catch {
      const [western, chinese, wide] = ["windows-1252", "gbk", "utf-16le"].map((name) => setting("encoding", name));
      const remedy = say`${western} for Western text, ${chinese} for Chinese, or ${wide}`;
      throw reading.error(say`It is not ${decoder.encoding} text. Pass ${remedy}.`);
    }
  };
  for await (const chunk of all) {
    const text = decodeChunk(chunk);
    if (text.includes("\0")) {
      const remedy = say`Remove them or, if it is UTF-16, pass ${setting("encoding", "utf-16le")}.`;
      throw reading.error(say`It has NUL characters, which text does not. ${remedy}`);
    }
    yield text;
  }
  yield decodeChunk();
}

export async function wholeText(chunks: Chunks, reading: Reading): Promise<string> {
  let whole = "";
  for await (const text of decode(limited(chunks, "documentBytes", reading), reading)) whole += text;
  return whole;
}

/**
 * The text after `skipRows`, cut at line ends. A lone CR becomes LF, as does the CRCRLF of a file that was converted
 * twice. CRLF stays, since a quoted cell may hold it.
 */
export async function* passages(chunks: Chunks, reading: Reading): AsyncGenerator<Passage> {
  const firstLine = (reading.options.skipRows ?? 0) + 1;
  let line = 1;
  for await (const lines of wholeLines(decode(chunks, reading), () => longRow(reading, line))) {
    const text = lines.includes("\r") ? lines.replace(/\r\r\n|\r(?!\n)/g, "\n") : lines;
    const passage = fromLine({ text, line }, firstLine);
    if (passage.text) yield passage;
    line += countLines(text);
  }
}

async function* wholeLines(texts: AsyncIterable<string>, tooLong: () => Error): AsyncGenerator<string> {
  let unfinished = "";
  for await (const text of texts) {
    // A CR at the very end may be half of a CRLF.
    const end = text.lastIndexOf("\n") + 1 || text.slice(0, -1).lastIndexOf("\r") + 1;
    if (end > 0) yield [unfinished, text.slice(0, end)].join("");
    unfinished = end > 0 ? text.slice(end) : unfinished + text;
    if (unfinished.length > LIMITS.rowLength) throw tooLong();
  }
  // DOS ended its files with Ctrl-Z.
  if (unfinished && unfinished !== "\x1a") yield `${unfinished}\n`;
}

function longRow(reading: Reading, line: number): Error {
  return reading.beyondLimit(`The line is longer than the limit of ${LIMITS.rowLength} characters.`, line);
}

export function countLines(text: string): number {
  let lines = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) lines++;
  return lines;
}

/** What is left of a passage from this line on. */
export function fromLine({ text, line }: Passage, wanted: number): Passage {
  let start = 0;
  for (; line < wanted && start < text.length; line++) start = text.indexOf("\n", start) + 1;
  return { text: text.slice(start), line };
}

/** Calls `visit` with each line that is not blank, trimmed. */
export function forEachLine({ text, line }: Passage, visit: (text: string, line: number) => void): void {
  for (const [at, padded] of text.split("\n").entries()) {
    const trimmed = padded.trim();
    if (trimmed) visit(trimmed, line + at);
  }
}

/** V8 keeps a substring as a view, which pins its whole chunk in memory. This makes a copy that does not. */
export function detached(text: string): string {
  return ` ${text}`.slice(1);
}
