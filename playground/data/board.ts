/** The board that points are drawn and generated on. */
import type { Position } from "../../src/report/charts/ellipse.js";
import type { Plane } from "../../src/report/charts/plane.js";

export const BOARD = { x: [0, 12], y: [0, 9] } as const;
export const PENS = ["A", "B", "C"];
/** The most that a plot shows, and so the most that a board holds. */
export const MOST_POINTS = 1500;

export interface BoardPoint {
  readonly at: Position;
  readonly pen: string;
}

export function boardFile(name: string, points: readonly BoardPoint[]): File {
  const lines = points.map(({ at: [x, y], pen }) => `${x.toFixed(2)},${y.toFixed(2)},${pen}\n`);
  return new File(["x,y,class\n", ...lines], name);
}

/** Which of the points looks nearest on the plane, and how far it is as a share of the plane's size. */
export function nearestOnScreen(points: readonly { at: Position }[], [x, y]: Position, plane: Pick<Plane, "x" | "y">) {
  const [width, height] = [plane.x, plane.y].map(({ domain: [low, high] }) => high - low);
  const gaps = points.map(({ at }) => Math.hypot((at[0] - x) / width, (at[1] - y) / height));
  const gap = Math.min(...gaps);
  return { index: gaps.indexOf(gap), gap };
}
