import { quote } from "../../data/errors.js";
import type { Reading } from "../reading.js";

/** Folding a name takes about a microsecond, so only this many are looked at. */
const MOST_COMPARED = 2000;

/** Tells of names that differ only in case, width, spacing or a last full stop. `kind` is what they are, in the plural. */
export function noteLookAlikes(names: readonly string[], kind: string, reading: Reading): void {
  if (!reading.options.onNote && !reading.options.onMessage) return;
  const spellings = new Map<string, string>();
  for (const name of names.slice(0, MOST_COMPARED)) {
    const folded = name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
    // One-letter codes often use both cases on purpose.
    const other = folded.length > 1 ? spellings.get(folded) : undefined;
    if (other) reading.note(`${quote(other)} and ${quote(name)} are different ${kind}.`, `alike ${kind}`);
    spellings.set(folded, name);
  }
}
