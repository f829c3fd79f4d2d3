import type { Position } from "../../src/report/charts/ellipse.js";
import type { Plane } from "../../src/report/charts/plane.js";
import { colourOf } from "../../src/report/charts/theme.js";
import { MOST_POINTS, nearestOnScreen, PENS } from "../data/board.js";
import { create, find } from "./dom.js";
import type { State } from "./state.js";
import { notify } from "./status.js";

const [ASK, ERASE] = ["Ask why", "Erase"];
/** As shares of the plane: the space that a dragged pen leaves between points, and how far the eraser reaches. */
const [PEN_SPACING, ERASER_REACH] = [0.03, 0.04];

/** What pointing at the plane does: ask about a place or, on the board, add and erase points. */
export class Tools {
  readonly #state: State;
  readonly #stage: HTMLElement;
  readonly #holder = find("tools", HTMLFieldSetElement);
  readonly #radios = [ASK, ...PENS, ERASE].map((value) =>
    create("input", { type: "radio", name: "tool", className: "unseen", value }),
  );
  #plane?: Plane;
  #sourceId?: string;
  /** Back undoes a whole stroke. */
  #hasStrokeBegun = false;

  constructor(state: State, stage: HTMLElement) {
    this.#state = state;
    this.#stage = stage;
    const clear = create("button", { type: "button", onclick: () => this.#clear() }, "Clear");
    this.#holder.append(...this.#radios.map(toolLabel), clear);
    this.#holder.onchange = () => this.offer(this.#plane);
  }

  get #tool(): string {
    return this.#radios.find(({ checked }) => checked)?.value ?? ASK;
  }

  /** New data starts with the tool that suits it. */
  follow(): void {
    const { id, group, points } = this.#state.source;
    if (id !== this.#sourceId) this.#select(points && group === "Your own" ? PENS[0] : ASK);
    this.#sourceId = id;
  }

  offer(plane?: Plane): void {
    this.#plane = plane;
    const tool = this.#tool;
    this.#holder.hidden = !plane || !this.#state.source.points;
    this.#stage.classList.toggle("drawing", tool !== ASK);
    const action = tool === ASK ? "ask about a place" : `${tool === ERASE ? "erase" : "add"} points`;
    const isIdle = !plane || (tool === ASK && this.#state.algorithm.family === "Find structure");
    find("help", HTMLElement).textContent = isIdle ? "" : `Click the plot (or use arrows and Enter) to ${action}.`;
  }

  use(at: Position, isDragged: boolean): void {
    const [tool, { points }] = [this.#tool, this.#state.source];
    if (tool === ASK || !points || !this.#plane) {
      this.#state.look({ probe: at });
      return;
    }
    const { index, gap } = nearestOnScreen(points, at, this.#plane);
    this.#hasStrokeBegun &&= isDragged;
    if (tool === ERASE ? gap >= ERASER_REACH : isDragged && gap <= PEN_SPACING) return;
    const next = tool === ERASE ? points.toSpliced(index, 1) : [...points, { at, pen: tool }];
    if (next.length > MOST_POINTS) {
      notify(`The board is full, with ${MOST_POINTS} points. Erase some, or open a file.`);
      return;
    }
    this.#state.setPoints(next, this.#hasStrokeBegun ? "continued" : "new");
    this.#hasStrokeBegun = true;
  }

  #clear(): void {
    if (!PENS.includes(this.#tool)) this.#select(PENS[0]);
    this.#state.setPoints([], "new");
  }

  #select(tool: string): void {
    for (const radio of this.#radios) radio.checked = radio.value === tool;
  }
}

function toolLabel(radio: HTMLInputElement): HTMLElement {
  const pen = PENS.indexOf(radio.value);
  if (pen < 0) return create("label", { className: "button" }, radio, radio.value);
  const swatch = create("span", { className: "swatch" });
  swatch.style.background = colourOf(pen);
  return create("label", { className: "button" }, radio, swatch, `Add ${radio.value}`);
}
