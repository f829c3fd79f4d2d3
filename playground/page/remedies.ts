/** A note or an error, with each of its remedies as a control that applies it. */
import { asOption, type MessagePart, type Remedy } from "../../src/data/message.js";
import type { Value } from "../controls.js";
import { isReadingOption } from "../data/reading.js";
import { create } from "./dom.js";
import type { State } from "./state.js";

/** The options of `poseProblem` that name columns, and whether each takes a list of them. */
const COLUMN_OPTIONS = new Map([
  ["keep", true],
  ["ignore", true],
  ["group", false],
  ["target", false],
]);

export function messageNodes(
  parts: readonly MessagePart[],
  state: State,
  columns: readonly string[] = [],
): (Node | string)[] {
  return parts.map((part) => (typeof part === "string" ? part : control(part, state, columns)));
}

function control(remedy: Remedy, state: State, columns: readonly string[]): Node {
  const { option, value } = remedy;
  const apply = applier(option, state);
  if (apply && value !== undefined)
    return create("button", { type: "button", onclick: () => apply(value) }, asOption(remedy));
  if (!apply || !COLUMN_OPTIONS.has(option) || columns.length === 0)
    return create("code", {}, value === undefined ? option : asOption(remedy));
  const menu = create("select", { ariaLabel: option }, ...[`${option}…`, ...columns].map((name) => new Option(name)));
  const chosen = () => columns[menu.selectedIndex - 1];
  menu.onchange = () => apply(COLUMN_OPTIONS.get(option) ? [chosen()] : chosen());
  return menu;
}

/** Undefined if the page has no such option. */
function applier(option: string, state: State): ((value: unknown) => void) | undefined {
  if (option === "target") return (target) => state.chooseColumns({ target: String(target) });
  if (COLUMN_OPTIONS.has(option) || option === "task") return (value) => state.wish(option, value);
  const controls = state.algorithm?.variants.flatMap((variant) => variant.controls);
  if (controls?.some(({ name }) => name === option)) return (value) => state.setValue(option, value as Value);
  return isReadingOption(option) ? (value) => state.setReading(option, value) : undefined;
}
