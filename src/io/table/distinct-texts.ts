import { withRoom } from "../../compute/growing.js";
import { detached } from "../input/text.js";

const FIRST_SLOTS = 16;
/** A slot holds a text's number plus one, or 0, in these bits, which LIMITS.distinctValues fits. Above is some hash. */
const NUMBER = 2 ** 24 - 1;
/** No file can be made to fill one run of slots. The numbers do not depend on it. */
const SEED = /* @__PURE__ */ Date.now() | 0;

/**
 * Numbers texts in order of appearance. Where most are new, as names and ids are, a Map spends several times as long on
 * each. This is a hash table with open addressing, at most half full, whose slots are small so as to stay in the cache.
 */
export class DistinctTexts {
  readonly texts: string[] = [];
  #slots = new Int32Array(FIRST_SLOTS);
  #hashes = new Int32Array(FIRST_SLOTS / 2);
  #detached = 0;

  /** -1 for a new text. `hash` is from `hashOf`. */
  find(text: string, hash: number): number {
    const slots = this.#slots;
    for (let at = hash; ; at++) {
      at &= slots.length - 1;
      const number = (slots[at] & NUMBER) - 1;
      if (number < 0 || ((slots[at] ^ hash) <= NUMBER && this.texts[number] === text)) return number;
    }
  }

  /** The number of a text that was not found. */
  add(text: string, hash: number): number {
    const number = this.texts.push(text) - 1;
    if (number === this.#hashes.length) {
      this.#slots = new Int32Array(4 * number);
      this.#hashes = withRoom(this.#hashes, 2 * number);
      for (let old = 0; old < number; old++) this.#place(old);
    }
    this.#hashes[number] = hash;
    this.#place(number);
    return number;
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

  #place(number: number): void {
    const [slots, hash] = [this.#slots, this.#hashes[number]];
    let at = hash & (slots.length - 1);
    while (slots[at] !== 0) at = (at + 1) & (slots.length - 1);
    slots[at] = (hash & ~NUMBER) | (number + 1);
  }
}

/** FNV-1a, mixed once more so that its low bits are as good as the rest. V8 passes 30 bits without allocating. */
export function hashOf(text: string): number {
  let hash = SEED;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 16), 0x9e3779b1) >>> 2;
}
