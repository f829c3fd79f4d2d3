/** The main picture, and pointing at it by mouse, touch or keyboard. */

import type { Position } from "../../src/report/charts/ellipse.js";
import type { Picture } from "../protocol.js";
import { find } from "./dom.js";
import type { Panel } from "./panel.js";
import { draw, onNewWidth, stageWidth } from "./pictures.js";
import { PlaneSurface } from "./plane-surface.js";
import { messageNodes } from "./remedies.js";
import type { State } from "./state.js";
import { Tools } from "./tools.js";

/** Arrow keys move the cursor by this share of the plane, and further with Shift. */
const STRIDE = { plain: 1 / 48, shifted: 1 / 8 };
const ARROWS = new Map<string, Position>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, 1]],
  ["ArrowDown", [0, -1]],
]);

export function stagePanel(state: State): Panel {
  const stage = find("stage", HTMLElement);
  const tools = new Tools(state, stage);
  let picture: Picture | undefined;
  let blankCaption = "";
  let alerted: string | undefined;
  let surface: PlaneSurface | undefined;
  /** As shares of the plane's width and height. */
  let cursor: Position = [0.5, 0.5];

  function redraw(): void {
    const drawing = picture?.drawing;
    const kept = { scale: state.scene.scale ?? 1, ask };
    surface = drawing?.kind === "plane" ? new PlaneSurface(drawing, stageWidth(), kept) : undefined;
    surface?.showCursor(cursor);
    stage.replaceChildren(surface?.element ?? (drawing ? draw(drawing, stageWidth(), kept) : ""));
    stage.classList.toggle("plane", surface !== undefined);
    find("caption", HTMLElement).textContent = picture?.title ?? blankCaption;
    tools.offer(surface?.plane);
  }

  function ask(scale: number): void {
    stage.focus({ preventScroll: true });
    state.look({ scale });
  }

  function point(event: PointerEvent, isDragged: boolean): void {
    const shares = event.buttons === 1 ? surface?.sharesAt(event) : undefined;
    if (surface && shares) tools.use(surface.placeAt(shares), isDragged);
  }

  stage.onpointerdown = (event) => {
    // The picture under a finger is replaced as it draws, so the stage has to hold on to the pointer.
    if (surface?.sharesAt(event)) stage.setPointerCapture(event.pointerId);
    point(event, false);
  };
  stage.onpointermove = (event) => {
    if (stage.hasPointerCapture(event.pointerId)) point(event, true);
  };
  stage.onkeydown = (event) => {
    const arrow = ARROWS.get(event.key);
    if (!surface || event.target !== stage || event.altKey || !(arrow || event.key === "Enter" || event.key === " "))
      return;
    event.preventDefault();
    if (!arrow) return tools.use(surface.placeAt(cursor), event.repeat);
    const stride = event.shiftKey ? STRIDE.shifted : STRIDE.plain;
    const move = (axis: number) => Math.min(Math.max(cursor[axis] + arrow[axis] * stride, 0), 1);
    cursor = [move(0), move(1)];
    surface.showCursor(cursor);
    find("cursor", HTMLElement).textContent = surface.describe(cursor);
  };
  onNewWidth(redraw);

  return {
    follow: () => tools.follow(),
    show({ view, error, columns }) {
      const isBlank = state.source.points?.length === 0;
      const alert = find("error", HTMLElement);
      alert.hidden = !error || isBlank;
      // An alert is read aloud whenever it is filled.
      if (alerted !== JSON.stringify(error)) alert.replaceChildren(...messageNodes(error ?? [], state, columns?.names));
      alerted = JSON.stringify(error);
      blankCaption =
        !error && columns?.plottable.length === 0 ? "There is no plot, since every column holds text." : "";
      picture = view?.main && isBlank ? { ...view.main, title: "The board is empty. Add some points." } : view?.main;
      redraw();
    },
  };
}
