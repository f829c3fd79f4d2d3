/** A note or an error, with each of its remedies as a control that applies it. */
import { asOption, type MessagePart, type Remedy } from "../../src/data/message.js";
import type { Value } from "../controls.js";
import { fieldsFor, READING, WISHES } from "../data/fields.js";
import { OWN_FILE } from "../data/sources.js";
import { create } from "./dom.js";
import type { State } from "./state.js";

/** How the page sets one of the library's options. */
interface Setter {
  set(value: unknown): void;
  /** The id of its own control, for a remedy that leaves the value to the user. */
  readonly control?: string;
  readonly takesColumn?: boolean;
  readonly label?: string;
}

export function messageNodes(
  parts: readonly MessagePart[],
  state: State,
  columns: readonly string[] = [],
): (Node | string)[] {
  return parts.map((part) => (typeof part === "string" ? part : control(part, state, columns)));
}

function control(remedy: Remedy, state: State, columns: readonly string[]): Node {
  const { option, value } = remedy;
  const setter = setterOf(remedy, state);
  const button = (label: string, onclick: () => void) => create("button", { type: "button", onclick }, label);
  if (!setter) return create("code", {}, value === undefined ? option : asOption(remedy));
  if (value !== undefined) return button(setter.label ?? asOption({ option, value }), () => setter.set(value));
  if (!setter.takesColumn || columns.length === 0) return button(`${option}…`, () => reveal(setter.control));
  const menu = create("select", { ariaLabel: option }, ...[`${option}…`, ...columns].map((name) => new Option(name)));
  menu.onchange = () => setter.set(columns[menu.selectedIndex - 1]);
  return menu;
}

/** Undefined if the page has no such option. */
function setterOf({ option, value }: Remedy, state: State): Setter | undefined {
  const { algorithm, source, reading } = state;
  if (algorithm.variants.some(({ controls }) => controls.some(({ name }) => name === option)))
    return { set: (given) => state.setValue(option, given as Value), control: `option-${option}` };
  if (source.id === OWN_FILE && fieldsFor(READING, [algorithm.input]).some(({ name }) => name === option))
    return {
      set: (given) => state.setReading({ [option]: added(reading[option], given) }),
      control: `reading-${option}`,
    };
  const wish = WISHES.find(({ name }) => name === option);
  if (wish) {
    const control = `${option === "task" ? "aim" : "wish"}-${option}`;
    return { set: (given) => state.wish({ [option]: given }), control, takesColumn: wish.takes === "column" };
  }
  switch (option) {
    case "target":
      return { set: (name) => state.chooseTarget(String(name)), control: "target", takesColumn: true };
    case "keep":
    case "ignore":
      return {
        set: (names) => state.useColumns([names].flat().map(String), option === "keep"),
        control: "features",
        takesColumn: true,
      };
    case "algorithm":
      return { set: (name) => state.chooseAlgorithm(String(name)), control: "algorithm", label: String(value) };
    case "allColumns":
      return { set: () => state.choose({ allColumns: true }), label: "Use them all" };
    case "validate":
      return { set: () => state.choose({ validate: true }), label: "Cross-validate" };
    case "retry":
      return { set: () => state.retry(), label: "Run it again" };
    default:
      return undefined;
  }
}

/** A list or a map adds to the one before it. */
function added(before: unknown, value: unknown): unknown {
  if (typeof before !== "object" || before === null) return value;
  return Array.isArray(before) ? before.concat(value) : { ...before, ...Object(value) };
}

function reveal(id = ""): void {
  const element = document.getElementById(id);
  element?.closest("details")?.setAttribute("open", "");
  element?.focus();
}
