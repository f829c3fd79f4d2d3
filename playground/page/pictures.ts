/** Drawing with the reports' charts. */
import { drawChart } from "../../src/report/charts/draw.js";
import { drawLattice } from "../../src/report/charts/lattice.js";
import { drawNetwork } from "../../src/report/charts/network.js";
import { drawPlane } from "../../src/report/charts/plane.js";
import type { Block } from "../../src/report/document.js";
import { blockElement } from "../../src/report/elements.js";
import type { Page } from "../../src/report/room.js";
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

export function draw(drawing: Drawing, width: number, kept?: Page["kept"]): Element {
  const canvas = { document, width, isLive: true, kept };
  switch (drawing.kind) {
    case "plane":
      return drawPlane(drawing, canvas).element;
    case "network":
      return drawNetwork(drawing, canvas);
    case "lattice":
      return drawLattice(drawing, canvas);
    default:
      return drawChart(drawing, canvas);
  }
}

export function drawBlock(block: Block, width: number): Element {
  return blockElement(block, { document, width, isLive: true }, (chart) => [draw(chart, width)]);
}

/** The pictures below the main one. */
export function picturesPanel(): Panel {
  const holder = find("others", HTMLElement);
  let pictures: readonly Picture[] = [];
  let blocks: readonly Block[] = [];

  function redraw(): void {
    const cards = pictures.map(({ title, drawing }) =>
      create(
        "section",
        { className: drawing.kind === "tree" ? "wide" : "" },
        create("h2", {}, title),
        create("div", {}),
      ),
    );
    holder.replaceChildren(...blocks.map((block) => drawBlock(block, Math.min(WIDEST_CHART, stageWidth()))), ...cards);
    // A card has a width only once it is among the others.
    const widths = cards.map(({ children }) => Math.max(children[1].clientWidth, NARROWEST_CHART));
    for (const [at, { drawing }] of pictures.entries())
      cards[at].children[1].append(
        draw(drawing, drawing.kind === "tree" ? widths[at] : Math.min(widths[at], WIDEST_CHART)),
      );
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
