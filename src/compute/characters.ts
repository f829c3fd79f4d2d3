/**
 * Text as counts of character n-grams, which survive typing errors and need no word boundaries. A character is a code
 * point, so an emoji or a rare Chinese character is never cut in two.
 *
 * The n-grams that start at one place are a walk down a trie, so a string is made only for a term that is new.
 */
import type { SparseMatrix } from "../data/sparse.js";
import { withRoom } from "./growing.js";
import { countColumns } from "./words.js";

export interface CharacterOptions {
  /** "char_wb" stays inside words, each with a space at both ends. */
  readonly analyzer: "char" | "char_wb";
  readonly lowercase: boolean;
  readonly ngramRange: readonly [number, number];
}

const SPACES = /\p{White_Space}{2,}/gu;
const WORDS = /\P{White_Space}+/gu;
const SPACE = 32;
const LAST_SINGLE_UNIT = 0xffff;

/** An edge of the trie is a slot of a hash table, with its child's column or -1. A child of 0 marks a free slot. */
const PARENT = 0;
const CHARACTER = 1;
const CHILD = 2;
const COLUMN = 3;
const FIELDS = 4;
const FIRST_SLOTS = 1024;
const ROOT = 0;

/** Numbers n-grams in the order that they are added. */
export class CharacterVocabulary {
  readonly terms: string[];
  readonly #options: CharacterOptions;
  #edges = new Int32Array(FIRST_SLOTS * FIELDS);
  #nodes = 1;
  #characters: Int32Array = new Int32Array(0);
  /** The columns found in the text in hand. */
  #columns: Int32Array = new Int32Array(0);
  #found = 0;

  constructor(options: CharacterOptions, terms: readonly string[] = []) {
    this.#options = options;
    this.terms = [...terms];
    for (const [column, term] of terms.entries()) {
      let edge = -1;
      for (let at = 0, end = this.#read(term, false); at < end; at++) {
        edge = this.#edge(at === 0 ? ROOT : this.#edges[edge + CHILD], this.#characters[at], true);
      }
      if (edge >= 0) this.#edges[edge + COLUMN] = column;
    }
  }

  /** A row of counts for each text. New terms are added, or else skipped. */
  count(texts: readonly string[], newTerms: "add" | "skip"): SparseMatrix {
    const { analyzer, lowercase, ngramRange } = this.#options;
    const adds = newTerms === "add";
    return countColumns(texts, this.terms, (given) => {
      // Composed, so that "é" is one character however it was typed.
      const text = (lowercase ? given.toLowerCase() : given).normalize("NFC");
      this.#found = 0;
      if (analyzer === "char") this.#findAll(this.#read(text.replace(SPACES, " "), false), ngramRange[0], adds);
      else {
        for (const word of text.match(WORDS) ?? []) {
          const length = this.#read(word, true);
          this.#findAll(length, Math.min(ngramRange[0], length), adds); // A word that is too short counts whole.
        }
      }
      return this.#columns.subarray(0, this.#found);
    });
  }

  /** Puts the text's code points in `#characters`, and counts them. */
  #read(text: string, isPadded: boolean): number {
    this.#characters = withRoom(this.#characters, text.length + 2);
    const characters = this.#characters;
    let length = 0;
    if (isPadded) characters[length++] = SPACE;
    for (let at = 0; at < text.length; at++) {
      const character = text.codePointAt(at) as number;
      characters[length++] = character;
      if (character > LAST_SINGLE_UNIT) at++;
    }
    if (isPadded) characters[length++] = SPACE;
    return length;
  }

  #findAll(length: number, shortest: number, adds: boolean): void {
    const longest = this.#options.ngramRange[1];
    this.#columns = withRoom(this.#columns, this.#found + length * (longest - shortest + 1));
    const [characters, columns] = [this.#characters, this.#columns];
    for (let start = 0; start + shortest <= length; start++) {
      for (let at = start, end = Math.min(length, start + longest), node = ROOT; at < end; at++) {
        const edge = this.#edge(node, characters[at], adds);
        if (edge < 0) break;
        const edges = this.#edges;
        node = edges[edge + CHILD];
        if (at + 1 - start < shortest) continue;
        if (adds && edges[edge + COLUMN] < 0)
          edges[edge + COLUMN] = this.terms.push(spelt(characters, start, at + 1)) - 1;
        if (edges[edge + COLUMN] >= 0) columns[this.#found++] = edges[edge + COLUMN];
      }
    }
  }

  /** The slot of an edge, which lasts until the next is added. -1 if it is not there and may not be added. */
  #edge(parent: number, character: number, adds: boolean): number {
    const edges = this.#edges;
    const slot = slotOf(edges, parent, character);
    if (edges[slot + CHILD] !== 0) return slot;
    if (!adds) return -1;
    if (2 * FIELDS * this.#nodes > edges.length) {
      this.#edges = doubled(edges);
      return this.#edge(parent, character, adds);
    }
    edges[slot + PARENT] = parent;
    edges[slot + CHARACTER] = character;
    edges[slot + CHILD] = this.#nodes++;
    edges[slot + COLUMN] = -1;
    return slot;
  }
}

function spelt(characters: Int32Array, from: number, to: number): string {
  let term = "";
  for (let at = from; at < to; at++) term += String.fromCodePoint(characters[at]);
  return term;
}

/** The edge's slot, or the free one where it belongs. */
function slotOf(edges: Int32Array, parent: number, character: number): number {
  const mask = edges.length - 1;
  const hash = Math.imul(Math.imul(parent, 0x9e3779b1) ^ character, 0x85ebca6b);
  for (let slot = Math.imul(hash ^ (hash >>> 15), FIELDS) & mask; ; slot = (slot + FIELDS) & mask) {
    if (edges[slot + CHILD] === 0 || (edges[slot + PARENT] === parent && edges[slot + CHARACTER] === character))
      return slot;
  }
}

function doubled(edges: Int32Array) {
  const larger = new Int32Array(2 * edges.length);
  for (let from = 0; from < edges.length; from += FIELDS) {
    if (edges[from + CHILD] === 0) continue;
    const to = slotOf(larger, edges[from + PARENT], edges[from + CHARACTER]);
    for (let field = 0; field < FIELDS; field++) larger[to + field] = edges[from + field];
  }
  return larger;
}
