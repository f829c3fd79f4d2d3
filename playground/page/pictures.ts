/** Drawing with the reports' charts. */
import { drawChart } from "../../src/report/charts/draw.js";
import { drawLattice } from "../../src/report/charts/lattice.js";
import { drawNetwork } from "../../src/report/charts/network.js";
import { drawPlane } from "../../src/report/charts/plane.js";
import type { Block } from "../../src/report/document.js";
import { blockElement } from "../../src/report/elements.js";
import type { Drawing, Picture } from "../protocol.js";
import { create, find } from "./dom.js";
import type { Panel } from "./panel.js";

const WIDEST_CHART = 480;
const NARROWEST_CHART = 240;

/** The width that a picture has room for. */
export function stageWidth(): number {
  return Math.max(find("stage", HTMLElement).clientWidth, NARROWEST_CHART);
}

/** A phone's window also resizes as its address bar comes and goes, which needs no new picture. */
export function onNewWidth(redraw: () => void): void {
  let width = stageWidth();
  addEventListener("resize", () => {
    if (width !== stageWidth()) redraw();
    width = stageWidth();
  });
}

export function draw(drawing: Drawing, width: number): Element {
  const canvas = { document, width };
  switch (drawing.kind) {
    case "plane":
      return drawPlane(drawing, canvas);
    case "network":
      return drawNetwork(drawing, canvas);
    case "lattice":
      return drawLattice(drawing, canvas);
    default:
      return drawChart(drawing, canvas);
  }
}

/** The pictures below the main one. */
export function picturesPanel(): Panel {
  const holder = find("others", HTMLElement);
  let pictures: readonly Picture[] = [];
  let blocks: readonly Block[] = [];

  function redraw(): void {
    const width = Math.min(WIDEST_CHART, stageWidth());
    const cards = pictures.map(({ title, drawing }) => {
      const body = create("div", { className: "scroll" }, draw(drawing, width));
      return create("section", { className: drawing.kind === "tree" ? "wide" : "" }, create("h2", {}, title), body);
    });
    holder.replaceChildren(...blocks.map((block) => blockElement(block, { document, width })), ...cards);
  }

  onNewWidth(redraw);
  return {
    show({ view }) {
      pictures = view?.others ?? [];
      blocks = view?.blocks ?? [];
      redraw();
    },
  };
}
