/** The answers, the present step's working, and why the place that was asked about gets its answer. */

import { figureText } from "../../src/data/figures.js";
import { listText } from "../../src/data/part.js";
import type { Explanation, Step } from "../../src/index.js";
import { stepElement } from "../../src/report/elements.js";
import type { Answer } from "../protocol.js";
import { create, find } from "./dom.js";
import type { Panel } from "./panel.js";
import { messageNodes } from "./remedies.js";
import type { State } from "./state.js";

const MOST_FIGURES = 4;

export function workingPanel(state: State): Panel {
  const fill = (id: string, children: readonly Element[]) => find(id, HTMLElement).replaceChildren(...children);
  return {
    show({ outcome, view, notes, columns }) {
      fill("answers", outcome?.answers.map(answerElement) ?? []);
      fill("working", outcome ? [unindented(outcome.step)] : []);
      fill("why", view?.explanation ? explanationElements(view.explanation) : []);
      fill(
        "notes",
        notes.map((note) => noteElement(messageNodes(note, state, columns?.names))),
      );
    },
  };
}

function noteElement(nodes: readonly (Node | string)[]): Element {
  const item = create("li", {}, ...nodes);
  item.classList.toggle("warning", item.textContent.startsWith("Warning"));
  return item;
}

function answerElement({ label, value }: Answer): Element {
  const figures = [value].flat();
  const text = listText(figures, MOST_FIGURES, "figures", figureText);
  const exact = figures.join(" ");
  const figure = create("data", { value: exact, title: exact }, text);
  return create("div", {}, create("dt", {}, label), create("dd", {}, figure));
}

function explanationElements({ prediction, steps }: Explanation): Element[] {
  return [create("h2", {}, `Why the answer at “?” is ${figureText(prediction)}`), ...steps.map(unindented)];
}

function unindented(step: Step): Element {
  return stepElement(
    { ...step, depth: 0 },
    { document, width: find("working", HTMLElement).clientWidth, isLive: true },
  );
}
