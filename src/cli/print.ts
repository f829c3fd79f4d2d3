/** Standard output. Its reader, such as `head`, may leave at any time, and the work on any files must go on. */
import { printable } from "../report/text.js";

const PIECE_ITEMS = 2000;
let isClosed = false;

/** `onFault` hears of any other failure, such as a full disk. */
export function watchStandardStreams(onFault: (error: Error) => void): void {
  process.stderr.on("error", () => {});
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (!isClosed && error.code !== "EPIPE") onFault(error);
    isClosed = true;
  });
}

export function hasReader(): boolean {
  return !isClosed;
}

export async function print(text: string | Uint8Array): Promise<void> {
  if (!isClosed) await new Promise((done) => process.stdout.write(text, done));
}

/** Typed arrays become arrays. JSON has no infinity, so that is null, as a gap is. */
export function jsonText(value: unknown): string {
  return printable(
    JSON.stringify(value, (_, item) => (ArrayBuffer.isView(item) ? Array.from(item as Float64Array) : item)),
  );
}

/** With its long lists in pieces, so that no one string has to hold it all. */
export async function printJson(fields: object): Promise<void> {
  let text = "{";
  for (const [at, [name, value]] of Object.entries(fields)
    .filter(([, value]) => value !== undefined)
    .entries()) {
    text += `${at > 0 ? "," : ""}${jsonText(name)}:`;
    const isLong = Array.isArray(value) && value.length > PIECE_ITEMS;
    for (let start = 0; isLong && start < value.length; start += PIECE_ITEMS) {
      await print(`${text}${start > 0 ? "," : "["}${jsonText(value.slice(start, start + PIECE_ITEMS)).slice(1, -1)}`);
      text = "";
    }
    text += isLong ? "]" : jsonText(value);
  }
  await print(`${text}}\n`);
}
