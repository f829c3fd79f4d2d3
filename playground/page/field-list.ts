/** A control for each of a list of fields. */
import type { Value } from "../controls.js";
import { type Case, type Field, fieldsFor } from "../data/fields.js";
import type { Columns, Options } from "../protocol.js";
import { create } from "./dom.js";

export class FieldList {
  readonly #holder: HTMLElement;
  readonly #fields: readonly Field[];
  readonly #set: (changes: Options) => void;
  #shown = "";

  /** A control's id is the holder's, a hyphen and the field's name. */
  constructor(holder: HTMLElement, fields: readonly Field[], set: (changes: Options) => void) {
    this.#holder = holder;
    this.#fields = fields;
    this.#set = set;
  }

  show(cases: readonly (Case | undefined)[], values: Options, columns?: Columns): void {
    const fields = fieldsFor(this.#fields, cases);
    const stops = fields.map((field) => stopsOf(field, values[field.name], columns));
    const shown = JSON.stringify([fields, stops, values]);
    if (shown === this.#shown) return;
    this.#shown = shown;
    const rows = fields.flatMap((field, at) => {
      const set = (value: unknown) => this.#set({ [field.name]: value });
      const control = stops[at] ? menu(field, stops[at], values[field.name], set) : box(field, values[field.name], set);
      if (!control) return [];
      control.id = `${this.#holder.id}-${field.name}`;
      return create("label", { className: "field inline" }, field.label, control);
    });
    const unset = Object.fromEntries(Object.keys(values).map((name) => [name, undefined]));
    const reset = create(
      "button",
      { type: "button", className: "reset", onclick: () => this.#set(unset) },
      "Reset these",
    );
    const focused = this.#holder.contains(document.activeElement) ? document.activeElement?.id : undefined;
    this.#holder.replaceChildren(...rows, Object.keys(values).length > 0 ? reset : "");
    if (focused) document.getElementById(focused)?.focus();
  }
}

/** A remedy or an address may have set a value that is not among the usual ones. */
function stopsOf({ takes }: Field, value: unknown, columns?: Columns): readonly unknown[] | undefined {
  const others = columns?.names.filter((name) => name !== columns.target) ?? [];
  const usual = takes === "column" ? others : takes === "class" ? (columns?.classes ?? []) : takes;
  return typeof usual === "object"
    ? [...new Set<unknown>([...usual, ...(value === undefined ? [] : [value])])]
    : undefined;
}

function menu(
  { unset = "automatic" }: Field,
  stops: readonly unknown[],
  value: unknown,
  set: (value: unknown) => void,
) {
  const select = create("select", {}, ...[unset, ...stops].map((stop) => new Option(String(stop as Value))));
  select.selectedIndex = stops.indexOf(value) + 1;
  select.onchange = () => set(stops[select.selectedIndex - 1]);
  return select;
}

function box({ takes }: Field, value: unknown, set: (value: unknown) => void): HTMLElement | undefined {
  if (takes === undefined) return undefined;
  const input = create("input", {
    type: takes === "count" ? "number" : "text",
    min: "0",
    value: [value ?? []].flat().join(", "),
  });
  input.placeholder = takes === "list" ? "one, another" : "automatic";
  input.onchange = () => {
    const text = input.value.trim();
    if (text === "") return set(undefined);
    set(takes === "count" ? Number(text) : takes === "list" ? text.split(",").map((item) => item.trim()) : text);
  };
  return input;
}
