/** Users' names where there is no room for all of them. */

/** Text that can wrap is cut only here, beyond the length of any real name. */
export const LONGEST_WRAPPED = 200;
/** Pixels at 12px, in the widest of the common system fonts. */
export const CHARACTER_WIDTH = 7;

/** Without the control codes that XML forbids, or the marks that would reorder the text around it. */
export function plain(text: string): string {
  return text.replace(/[\p{Cc}\u202a-\u202e\u2066-\u2069\ufffe\uffff]/gu, " ");
}

/** Roughly, in pixels at 12px: there is no browser to measure it in. */
export function textWidth(text: string): number {
  const widthOf = (character: string) =>
    character >= "\u2e80" ? 12.5 : /[MWmw@%…]/.test(character) ? 12 : /[A-Z\d]/.test(character) ? 8 : CHARACTER_WIDTH;
  return [...text].reduce((width, character) => width + widthOf(character), 0);
}

/**
 * Each name in about `length` characters. A long one loses its middle. Those that would then look alike keep the place
 * where they differ instead, and are numbered if even that fails, so different names never get the same label.
 */
export function shortLabels(names: readonly string[], length: number): string[] {
  const distinct = [...new Set(names)];
  const labels = new Map(distinct.map((name) => [name, withoutMiddle([...plain(name)], length)]));
  for (const alike of lookalikes(labels)) {
    const spelled = alike.map((name) => [...plain(name)]);
    const differs = spelled[0].findIndex((character, at) => spelled.some((other) => other[at] !== character));
    const place = differs < 0 ? spelled[0].length : differs;
    for (const [at, name] of alike.entries()) labels.set(name, around(spelled[at], place, length));
  }
  for (const alike of lookalikes(labels))
    for (const [at, name] of alike.entries()) labels.set(name, `${labels.get(name)} #${at + 1}`);
  return names.map((name) => labels.get(name) ?? name);
}

export function shorten(text: string, length = LONGEST_WRAPPED): string {
  return withoutMiddle([...plain(text)], length);
}

function withoutMiddle(characters: readonly string[], length: number): string {
  if (characters.length <= length) return characters.join("");
  const tail = Math.floor(length / 3);
  return `${characters.slice(0, length - tail - 1).join("")}…${characters.slice(characters.length - tail).join("")}`;
}

function around(characters: readonly string[], place: number, length: number): string {
  if (characters.length <= length) return characters.join("");
  const head = Math.floor(length / 3);
  const start = Math.max(head, Math.min(place - Math.floor(length / 5), characters.length - (length - head - 1)));
  const kept = [...characters.slice(0, head), ...(start > head ? ["…"] : []), ...characters.slice(start)];
  return kept.length > length ? `${kept.slice(0, length - 1).join("")}…` : kept.join("");
}

/** The groups of names that share a label. */
function lookalikes(labels: ReadonlyMap<string, string>): string[][] {
  const groups = new Map<string, string[]>();
  for (const [name, label] of labels) groups.get(label)?.push(name) ?? groups.set(label, [name]);
  return [...groups.values()].filter((group) => group.length > 1);
}
