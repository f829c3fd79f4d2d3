/** Whatever shows only some of its rows, bars, nodes or classes says so, and in these words. */

export interface Part {
  readonly shown: number;
  readonly all: number;
  /** In the plural. */
  readonly noun: string;
  /** How they were picked, unless they are the first: "the largest", "at random". */
  readonly picked?: string;
}

/** Such as "30 of 59 rules, 12 of 40 columns". Undefined if nothing is left out. */
export function partsText(...parts: readonly Part[]): string | undefined {
  const texts = parts
    .filter(({ shown, all }) => shown < all)
    .map(({ shown, all, noun, picked }) => `${shown} of ${all} ${noun}${picked ? `: ${picked}` : ""}`);
  return texts.join(parts.some(({ picked }) => picked) ? "; " : ", ") || undefined;
}

/** The first `most` items as a list in a sentence, such as "a, b, c (3 of 8 classes)". */
export function listText<Item>(items: readonly Item[], most: number, noun: string, textOf: (item: Item) => string) {
  const part = partsText({ shown: most, all: items.length, noun });
  return items.slice(0, most).map(textOf).join(", ") + (part ? ` (${part})` : "");
}
