import type { Message } from "../../src/index.js";
import type { Said, Setup } from "../protocol.js";
import { begin } from "./progress.js";
import type { Findings } from "./run.js";

type Parse<T> = (bytes: Uint8Array, name: string, options: { onMessage(message: Message): void }) => Promise<T>;

/** Reads the setup's file, unless it has just done so with the same options. */
export function rememberingReader<T>(parse: Parse<T>) {
  let last: { key: string; content: T; notes: Said[] } | undefined;
  return async ({ file, edition, reading }: Setup, findings: Findings): Promise<T> => {
    const key = JSON.stringify([edition, reading]);
    if (last?.key !== key) {
      begin("Reading");
      const notes: Said[] = [];
      const bytes = new Uint8Array(await file.arrayBuffer());
      last = {
        key,
        notes,
        content: await parse(bytes, file.name, { ...reading, onMessage: ({ parts }) => notes.push(parts) }),
      };
    }
    findings.notes.push(...last.notes);
    return last.content;
  };
}
