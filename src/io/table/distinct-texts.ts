import { detached } from "../input/text.js";

const FIRST_SLOTS = 16;
/** No file can be made to fill one run of slots. The numbers do not depend on it. */
const SEED = /* @__PURE__ */ Date.now() | 0;

/**
 * Numbers texts in order of appearance. Where most are new, as names and ids are, a Map spends several times as long on
 * each. This is a hash table with open addressing, at most half full.
 */
export class DistinctTexts {
  readonly texts: string[] = [];
  /** Pairs: a text's number plus one, or 0, and its hash. */
  #slots = new Int32Array(2 * FIRST_SLOTS);
  #detached = 0;

  /** -1 for a new text. `hash` is from `hashOf`. */
  find(text: string, hash: number): number {
    const slots = this.#slots;
    for (let at = 2 * hash; ; at += 2) {
      at &= slots.length - 1;
      const number = slots[at] - 1;
      if (number < 0 || (slots[at + 1] === hash && this.texts[number] === text)) return number;
    }
  }

  /** The number of a text that was not found. */
  add(text: string, hash: number): number {
    const old = this.#slots;
    if (4 * this.texts.length >= old.length) {
      this.#slots = new Int32Array(4 * old.length);
      for (let at = 0; at < old.length; at += 2) if (old[at] !== 0) this.#place(old[at], old[at + 1]);
    }
    this.#place(this.texts.push(text), hash);
    return this.texts.length - 1;
  }

  /** Frees the passage from which the latest texts were cut, by cutting them from one copy of them all. */
  detach(): void {
    const { texts } = this;
    const copy = detached(texts.slice(this.#detached).join(""));
    for (let start = 0; this.#detached < texts.length; this.#detached++) {
      const end = start + texts[this.#detached].length;
      texts[this.#detached] = copy.slice(start, end);
      start = end;
    }
  }

  #place(entry: number, hash: number): void {
    const slots = this.#slots;
    let at = (2 * hash) & (slots.length - 1);
    while (slots[at] !== 0) at = (at + 2) & (slots.length - 1);
    slots[at] = entry;
    slots[at + 1] = hash;
  }
}

/** FNV-1a, mixed once more so that its low bits are as good as the rest. V8 passes 30 bits without allocating. */
export function hashOf(text: string): number {
  let hash = SEED;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 16), 0x9e3779b1) >>> 2;
}
