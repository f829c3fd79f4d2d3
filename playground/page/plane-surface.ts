import { figureText } from "../../src/data/figures.js";
import type { Position } from "../../src/report/charts/ellipse.js";
import { drawPlane, type Plane, type PlaneAxis } from "../../src/report/charts/plane.js";
import { INK } from "../../src/report/charts/theme.js";
import { svgMaker } from "../../src/report/dom.js";
import type { Page } from "../../src/report/room.js";

const FINEST_DIVISIONS = 200;
const CROSSHAIR = "M-14,0h9M5,0h9M0,-14v9M0,5v9";

/** A drawn plane that can be pointed at. Places on it are given as shares of its width and height. */
export class PlaneSurface {
  readonly plane: Plane;
  readonly element: Element;
  readonly #svg: SVGSVGElement;
  readonly #cursor: Element;
  /** The pixels at which each axis starts and ends. */
  readonly #ranges: number[][];

  constructor(plane: Plane, width: number, kept: Page["kept"]) {
    const { element, plot: svg } = drawPlane(plane, { document, width, isLive: true, kept });
    if (!(svg instanceof SVGSVGElement)) throw new Error("The plane was drawn without a chart.");
    this.plane = plane;
    this.element = element;
    this.#svg = svg;
    this.#ranges = (["x", "y"] as const).map((axis) => [...(svg.scale(axis)?.range ?? [])]);
    this.#cursor = svgMaker(document)("path", { d: CROSSHAIR, class: "cursor", stroke: INK, "stroke-width": 2 });
    svg.append(this.#cursor);
  }

  /** Undefined outside the axes. */
  sharesAt({ clientX, clientY }: PointerEvent): Position | undefined {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.#svg.getScreenCTM()?.inverse());
    const [across, up] = this.#ranges.map(([start, end], axis) => ([x, y][axis] - start) / (end - start));
    return [across, up].every((share) => share >= 0 && share <= 1) ? [across, up] : undefined;
  }

  placeAt([across, up]: Position): Position {
    return [roundedPlace(this.plane.x, across), roundedPlace(this.plane.y, up)];
  }

  showCursor(shares: Position): void {
    const pixels = this.#ranges.map((range, axis) => between(range, shares[axis]));
    this.#cursor.setAttribute("transform", `translate(${pixels})`);
  }

  describe(shares: Position): string {
    const [x, y] = this.placeAt(shares);
    return `${placeText(this.plane.x, x)}, ${placeText(this.plane.y, y)}`;
  }
}

function between([start, end]: readonly number[], share: number): number {
  return start + share * (end - start);
}

/** Digits finer than a pixel would only clutter the working. */
function roundedPlace({ domain }: PlaneAxis, share: number): number {
  const digit = 10 ** Math.floor(Math.log10((domain[1] - domain[0]) / FINEST_DIVISIONS));
  return Number((Math.round(between(domain, share) / digit) * digit).toPrecision(15));
}

function placeText({ label, levels, dates }: PlaneAxis, place: number): string {
  if (levels) return `${label} ${levels[Math.min(Math.round(place), levels.length - 1)]}`;
  return `${label} ${dates ? new Date(place).toDateString() : figureText(place)}`;
}
