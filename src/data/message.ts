/**
 * What a note or an error says. Its remedies stay data until it is shown, so that each interface words them its own
 * way: the library as an option, the command as a flag, and the playground as a control.
 */
import { isA } from "./realms.js";

/** An option that puts things right, or overrules a choice. With no `value`, the user has to supply one. */
export interface Remedy {
  readonly option: string;
  readonly value?: unknown;
  /** The function that takes the option, where that is not the one that was called. */
  readonly of?: string;
}

/** Plain data, so that it can cross a thread or a network. */
export type MessagePart = string | Remedy;

/** A note or an error's text, with the options that it suggests as data. */
export class Message {
  /** The text in pieces, with each remedy apart. */
  readonly parts: readonly MessagePart[];

  constructor(parts: readonly MessagePart[]) {
    this.parts = parts;
  }

  /** With each remedy worded as an option. */
  get text(): string {
    return this.worded(asOption);
  }

  /** The options that it suggests. */
  get remedies(): Remedy[] {
    return this.parts.filter((part) => typeof part !== "string");
  }

  /** The text, with each remedy worded by this function. */
  worded(word: (remedy: Remedy) => string): string {
    return this.parts.map((part) => (typeof part === "string" ? part : word(part))).join("");
  }

  toString(): string {
    return this.text;
  }
}

export type Wording = string | Message;

/** A template that keeps the remedies in it: say`It has no header. Pass ${setting("header", false)}.` */
export function say(strings: TemplateStringsArray, ...values: readonly (Wording | number)[]): Message {
  const partsOf = (value: Wording | number = "") => (value instanceof Message ? value.parts : [String(value)]);
  const parts: MessagePart[] = [];
  for (const part of strings.flatMap((text, at) => [text, ...partsOf(values[at])])) {
    const before = parts.at(-1);
    if (typeof part === "string" && typeof before === "string") parts[parts.length - 1] = before + part;
    else if (part !== "") parts.push(part);
  }
  return new Message(parts);
}

/** One remedy, to be set in a `say`. */
export function setting(option: string, value?: unknown, of?: string): Message {
  return new Message([{ option, ...(value !== undefined && { value }), ...(of !== undefined && { of }) }]);
}

export function asOption({ option, value, of }: Remedy): string {
  if (value === undefined) return `\`${option}\``;
  return of === undefined ? `${option}: ${literal(value)}` : `${of}({ ${option}: ${literal(value)} })`;
}

function literal(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(literal).join(", ")}]`;
  if (typeof value !== "object" || value === null) return quote(value);
  const fields = Object.entries(value).map(([key, item]) => `${JSON.stringify(key)}: ${literal(item)}`);
  return `{ ${fields.join(", ")} }`;
}

const LONGEST_QUOTE = 60;
const LONGEST_LIST = 12;

/** A user's value as it appears in a message: short, on one line and with its type visible. */
export function quote(value: unknown): string {
  if (typeof value === "string") {
    return JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value);
  }
  if (Array.isArray(value)) return "an array";
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `${value}n`;
  if (isA(value, Date)) return Number.isNaN(value.getTime()) ? "an invalid Date" : "a Date";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function quoteList(values: readonly unknown[]): string {
  const shown = values.slice(0, LONGEST_LIST).map(quote).join(", ");
  return values.length > LONGEST_LIST ? `${shown} and ${values.length - LONGEST_LIST} more` : shown;
}
