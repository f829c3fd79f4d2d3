/** Numbers users' names for things (items, nodes) from 0 in order of first appearance, so that loops see integers. */
import * as v from "valibot";
import { LimitError } from "../data/errors.js";

/** The number 1 and the text "1" are different names. */
export type Name = string | number;

/** The most entries that V8 lets a Map hold. */
const MAX_MAPPED = 2 ** 24;

/** Objects slow down badly at a few million keys. */
const MAX_KEYED = 2 ** 20;

export function isName(value: unknown): value is Name {
  return typeof value === "string" || Number.isFinite(value);
}

/** A file gives "39" where a program says 39. Only a number's own spelling converts: "039" is not 39. */
export function inOtherType(name: Name): Name {
  if (typeof name === "number") return String(name);
  return String(Number(name)) === name ? Number(name) : name;
}

export function lookUp<T>(byName: ReadonlyMap<Name, T>, name: Name): T | undefined {
  return byName.get(name) ?? byName.get(inOtherType(name));
}

/** Numbers by value, then text by code unit. */
export function compareNames(a: Name, b: Name): number {
  if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
  return a < b ? -1 : Number(a > b);
}

export function savedNames() {
  return v.custom<Name[]>(
    (names) => Array.isArray(names) && names.every(isName) && new Set(names).size === names.length,
    "expected distinct strings or numbers",
  );
}

export class Numbering<N extends Name> {
  readonly names: N[] = [];
  readonly #mapped = new Map<unknown, number>();
  /** Text is found twice as quickly in an object as in the Map. With no prototype, `__proto__` is an ordinary key. */
  readonly #keyed: Record<string, number | undefined> = Object.create(null);
  /** Small whole names are looked up here, many times quicker than in the Map. Holds the number plus one. */
  readonly #direct: Int32Array;
  /** The same for those that are spelled in digits, as a file's ids are. */
  readonly #spelled: Int32Array;

  /** `mentions` is about how many look-ups there will be, and so how large a table they can pay for. */
  constructor(mentions: number) {
    this.#direct = new Int32Array(mentions);
    this.#spelled = new Int32Array(mentions);
  }

  /** Gives a new name the next number. Gives -1 for a value that is no name. */
  numberOf(name: N): number {
    if (typeof name === "number" && name >>> 0 === name && name < this.#direct.length) {
      if (this.#direct[name] === 0) this.#direct[name] = this.names.push((name >>> 0) as N); // -0 is 0
      return this.#direct[name] - 1;
    }
    if (typeof name !== "string") return this.#mapped.get(name) ?? this.#add(name);
    const whole = spelledNumber(name);
    if (whole < 0 || whole >= this.#spelled.length)
      return this.#keyed[name] ?? this.#mapped.get(name) ?? this.#add(name);
    if (this.#spelled[whole] === 0) this.#spelled[whole] = this.names.push(name);
    return this.#spelled[whole] - 1;
  }

  #add(name: N): number {
    if (!isName(name)) return -1;
    if (this.#mapped.size === MAX_MAPPED) {
      throw new LimitError(`There are over ${MAX_MAPPED} distinct names. Number them from 0, and pass the numbers.`);
    }
    if (typeof name === "string" && this.names.length < MAX_KEYED) this.#keyed[name] = this.names.length;
    else this.#mapped.set(name, this.names.length);
    return this.names.push(name) - 1;
  }
}

/** The number of up to nine digits that is written just so, or -1. */
function spelledNumber(text: string): number {
  if (text.length === 0 || text.length > 9) return -1;
  let whole = 0;
  for (let at = 0; at < text.length; at++) {
    const digit = text.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9 || (at > 0 && whole === 0)) return -1;
    whole = whole * 10 + digit;
  }
  return whole;
}
