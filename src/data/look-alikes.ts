/** Folding a name takes about a microsecond, so only this many are looked at. */
const MOST_COMPARED = 2000;

/** The first two names that differ only in case, width, spacing or a last full stop. */
export function lookAlikes(names: readonly string[]): [string, string] | undefined {
  const spellings = new Map<string, string>();
  for (const name of names.slice(0, MOST_COMPARED)) {
    const folded = name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ").replace(/\.$/, "");
    // One-letter codes often use both cases on purpose.
    const other = folded.length > 1 ? spellings.get(folded) : undefined;
    if (other) return [other, name];
    spellings.set(folded, name);
  }
  return undefined;
}
