/** Rows on two columns, with what a model makes of them: regions, margins, centres, ellipses and axes. */
import * as Plot from "@observablehq/plot";
import type { Matrix } from "../../data/matrix.js";
import { figureElement, type Page } from "../room.js";
import { fittedPlot, MARGINS, namedTicks, thinned, withAxisLabels } from "./axes.js";
import { type Covariance, ellipse, type Position } from "./ellipse.js";
import { groupKey, groupScale, type Shading, shadeKey } from "./key.js";
import { BACKGROUND, colourOf, HALO, INK, NOISE_COLOUR, SHADES } from "./theme.js";

export interface PlaneAxis {
  readonly label: string;
  readonly domain: readonly [low: number, high: number];
  /** The names of the places 0, 1, 2 and so on, for a column of categories. */
  readonly levels?: readonly string[];
  readonly dates?: boolean;
}

export interface PlanePoint {
  readonly at: Position;
  /** A position among `groups` (-1 for none), or an amount if there are `shades`. */
  readonly value: number;
  /** Relative to an ordinary point's. */
  readonly area?: number;
  readonly ringed?: boolean;
}

export interface Plane {
  readonly x: PlaneAxis;
  readonly y: PlaneAxis;
  readonly points: readonly PlanePoint[];
  /** If the points are a sample: the rows in all, those that have a place, and the most that can be asked for. */
  readonly rows?: { readonly all: number; readonly placed: number; readonly offered: number };
  readonly groups: readonly string[];
  /** What the values measure, if they are amounts. */
  readonly shades?: string;
  /** A value, like a point's, for each cell of a grid over the domains. The first row is the lowest. */
  readonly regions?: Matrix;
  /** A decision function on such a grid, outlined at -1 and 1. */
  readonly margins?: Matrix;
  /** A prediction of y from x, with the ends of its interval if it has one. */
  readonly curve?: readonly { readonly x: number; readonly y: number; readonly low?: number; readonly high?: number }[];
  /** Each centre is at the end of its path. */
  readonly centres?: readonly { readonly path: readonly Position[]; readonly covariance?: Covariance }[];
  readonly arrows?: readonly { readonly label: string; readonly from: Position; readonly to: Position }[];
  readonly probe?: { readonly at: Position; readonly neighbours: readonly Position[] };
}

/** The height of the area within the axes, as a share of its width. */
export const PLANE_SHAPE = 3 / 4;
/** Each outline costs a pass over the grid. */
const MOST_GROUPS_OUTLINED = 30;
/** Names along an axis, beyond which only every so many get one. */
const NAMED_LEVELS = 16;
/** More points than these are drawn smaller, or they would merge into a blot. */
const CLEAR_POINTS = 1500;
const DEVIATIONS = [1, 2];

/** The key is below the picture, so that the board stays still under a pen as classes come and go. */
export function drawPlane(plane: Plane, page: Page) {
  const { x, y, groups, shades, points, rows } = plane;
  const [across, upright] = [
    page.width - MARGINS.marginLeft - MARGINS.marginRight,
    MARGINS.marginTop + MARGINS.marginBottom,
  ];
  const [low, high] = [Math.min, Math.max].map((extreme) => extreme(...points.map(({ value }) => value)));
  const shading: Shading = { ...SHADES, domain: [low, high] };
  const outlined = outlinedGroups(plane);
  const options = {
    height: Math.round(across * PLANE_SHAPE) + upright,
    ariaLabel: `${y.label} against ${x.label}`,
    x: scaleOf(x, page),
    y: scaleOf(y, page),
    r: { type: "identity" } as const,
    color: shades === undefined ? groupScale(groups) : shading,
    marks: [
      regionMarks(plane, outlined.shown),
      Plot.frame({ stroke: NOISE_COLOUR }),
      pointMarks(plane, page),
      curveMarks(plane),
      centreMarks(plane),
      arrowMarks(plane),
      probeMarks(plane),
    ],
  };
  const plot = fittedPlot(options, page);
  const element = figureElement(page, (canvas) => {
    if (rows) {
      const { all, placed, offered } = rows;
      canvas.room.record({ shown: placed, all, noun: "rows", picked: "those with both values" });
      canvas.room.record({ shown: points.length, all: placed, noun: "points", picked: "a random sample" }, offered);
    }
    canvas.room.record({ shown: outlined.shown.length, all: outlined.all, noun: "regions", picked: "the largest" });
    const key = shades === undefined ? groupKey(groups, canvas) : shadeKey(shades, shading, page);
    return [withAxisLabels(plot, options, page), key];
  });
  return { element, plot };
}

function scaleOf({ label, domain, levels, dates }: PlaneAxis, page: Page): Plot.ScaleOptions {
  const scale = { label, domain, type: dates ? "utc" : "linear" } as const;
  return levels ? { ...scale, ...namedTicks(levels, page), ticks: thinned(levels.length, NAMED_LEVELS) } : scale;
}

function outlinedGroups({ regions, shades }: Plane): { shown: number[]; all: number } {
  const areas = new Map<number, number>();
  for (const group of shades === undefined ? (regions?.data ?? []) : [])
    if (group >= 0) areas.set(group, (areas.get(group) ?? 0) + 1);
  const largestFirst = [...areas].sort(([, a], [, b]) => b - a).map(([group]) => group);
  return { shown: largestFirst.slice(0, MOST_GROUPS_OUTLINED), all: areas.size };
}

function regionMarks({ x, y, regions, margins, shades }: Plane, groups: readonly number[]): Plot.Markish[] {
  const [[x1, x2], [y1, y2]] = [x.domain, y.domain];
  const contours = ({ rows, cols, data }: Matrix, options: Plot.ContourOptions) =>
    Plot.contour(data, { width: cols, height: rows, x1, x2, y1, y2, clip: true, ...options });
  if (!regions) return [];
  if (shades !== undefined) return [contours(regions, { fill: Plot.identity, thresholds: 24, className: "shading" })];
  const outline = (group: number) =>
    contours(regions, {
      value: (value: number) => Number(value === group),
      thresholds: [0.5],
      blur: 0.6,
      fill: colourOf(group),
      fillOpacity: 0.13,
      stroke: colourOf(group),
      strokeOpacity: 0.45,
      className: "region",
    });
  const dashes = { value: Plot.identity, thresholds: [-1, 1], stroke: INK, strokeOpacity: 0.5, strokeDasharray: "4,4" };
  return [groups.map(outline), margins && contours(margins, { ...dashes, className: "margins" })];
}

function pointMarks({ points }: Plane, { width }: Page): Plot.Markish[] {
  const thinning = Math.min(1, (CLEAR_POINTS / points.length) ** 0.25);
  const radius = (points.length > 500 ? 3 : 4.2) * (width < 480 ? 0.75 : 1) * thinning;
  const radiusOf = ({ area = 1 }: PlanePoint) => radius * Math.min(4, Math.max(0.4, Math.sqrt(area)));
  const place = { x: ({ at }: PlanePoint) => at[0], y: ({ at }: PlanePoint) => at[1] };
  const rings = points.filter(({ ringed }) => ringed);
  return [
    Plot.dot(points, {
      ...place,
      r: radiusOf,
      fill: "value",
      stroke: BACKGROUND,
      strokeWidth: 0.7 * thinning ** 2,
      className: "points",
    }),
    Plot.dot(rings, {
      ...place,
      r: radius + 2 * thinning ** 2,
      stroke: INK,
      strokeWidth: thinning ** 2,
      className: "rings",
    }),
  ];
}

function curveMarks({ curve }: Plane): Plot.Markish[] {
  if (!curve) return [];
  const band = { x: "x", y1: "low", y2: "high", fill: INK, fillOpacity: 0.12, clip: true, className: "band" };
  return [
    curve[0].low === undefined ? null : Plot.areaY(curve, band),
    Plot.line(curve, { x: "x", y: "y", stroke: INK, strokeWidth: 2, clip: true, className: "curve" }),
  ];
}

function centreMarks({ centres = [], arrows }: Plane): Plot.Markish[] {
  return centres.map(({ path, covariance }, group) => {
    const [centre, colour] = [path[path.length - 1], arrows ? INK : colourOf(group)];
    const rim = { stroke: colour, fill: colour, fillOpacity: 0.05, clip: true, className: "ellipse" };
    return [
      covariance && DEVIATIONS.map((reach) => Plot.line(ellipse(centre, covariance, reach), rim)),
      path.length > 1 ? Plot.line(path, { stroke: INK, strokeWidth: 1.3, marker: "dot" }) : null,
      Plot.dot([centre], { symbol: "diamond2", r: 8, fill: colour, stroke: INK, strokeWidth: 2, className: "centre" }),
    ];
  });
}

function arrowMarks({ arrows = [] }: Plane): Plot.Markish[] {
  const ends = arrows.map(({ label, from: [x1, y1], to: [x2, y2] }) => ({ label, x1, y1, x2, y2 }));
  return [
    Plot.arrow(ends, { x1: "x1", y1: "y1", x2: "x2", y2: "y2", stroke: INK, strokeWidth: 2, clip: true }),
    Plot.text(ends, { x: "x2", y: "y2", text: "label", dy: -12, clip: true, ...HALO, fontWeight: 600 }),
  ];
}

function probeMarks({ probe }: Plane): Plot.Markish[] {
  if (!probe) return [];
  const [x2, y2] = probe.at;
  const spokes = probe.neighbours.map(([x1, y1]) => ({ x1, y1, x2, y2 }));
  return [
    Plot.link(spokes, { x1: "x1", y1: "y1", x2: "x2", y2: "y2", stroke: INK, strokeWidth: 1.2, className: "spokes" }),
    Plot.dot([probe.at], { r: 8, fill: INK, stroke: BACKGROUND }),
    Plot.text([probe.at], { text: () => "?", fill: BACKGROUND, className: "reversed", fontWeight: 700 }),
  ];
}
