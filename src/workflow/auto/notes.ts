import * as v from "valibot";
import { type Message, say, type Wording } from "../../data/message.js";
import { described } from "../../data/options.js";

export interface NoteOptions {
  /** Told of each choice as it is made. They are also kept in `notes`. */
  readonly onMessage?: (message: Message) => void;
}

export type Note = (message: Wording) => void;

export function onMessageOption() {
  const isFunction = (value: unknown) => typeof value === "function";
  return v.optional(described(v.custom<(message: Message) => void>(isFunction), "a function"));
}

/** A list of notes, and the function that adds one to it unless it is there. */
export function noteTaker({ onMessage }: NoteOptions): [notes: readonly Message[], note: Note] {
  const notes: Message[] = [];
  const note = (wording: Wording) => {
    const message = say`${wording}`;
    if (notes.some(({ text }) => text === message.text)) return;
    notes.push(message);
    onMessage?.(message);
  };
  return [notes, note];
}
