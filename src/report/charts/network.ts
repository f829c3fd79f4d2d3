/** A few nodes on a ring, each with an area in proportion to its value, and the edges among them. */
import * as Plot from "@observablehq/plot";
import type { Whole } from "../document.js";
import { shortLabels } from "../labels.js";
import { type Canvas, figureElement, type Page } from "../room.js";
import { plotElement } from "./axes.js";
import { colourOf, FAINT_INK, HALO } from "./theme.js";

export interface Network {
  /** The most important first. */
  readonly names: readonly string[];
  readonly values: readonly number[];
  /** The value that gets the largest disc, so that a series of pictures can share one scale. */
  readonly largest: number;
  /** Between positions in `names`. */
  readonly edges: readonly (readonly [from: number, to: number])[];
  readonly whole?: Whole;
}

const LONGEST_NAME = 14;
const MOST_NODES = 20;
/** More edges than these are drawn fainter, or they would merge into a blot. */
const CLEAR_EDGES = 80;
/** Beyond that many, names point outwards from a smaller ring, which leaves them more room. */
const CROWDED_REACH = { x: 1.6, y: 1.6 };
/** The ring's radius is 1, and the rest is room for discs and names. */
const REACH = { x: 1.45, y: 1.3 };

export function drawNetwork(network: Network, page: Page): Element {
  return figureElement(page, (canvas) => [ring(network, canvas)]);
}

function ring({ names: held, values, largest, edges, whole }: Network, canvas: Canvas): Element {
  const names = held.slice(0, canvas.room.take(held.length, MOST_NODES, { noun: "nodes", ...whole }));
  const isCrowded = names.length > MOST_NODES;
  const reach = isCrowded ? CROWDED_REACH : REACH;
  const widest = (canvas.width / 14) * Math.min(1, 12 / names.length);
  const nodes = shortLabels(names, LONGEST_NAME).map((name, at) => {
    const angle = (2 * Math.PI * at) / names.length;
    return { name, x: Math.sin(angle), y: Math.cos(angle), r: widest * Math.sqrt(values[at] / largest) };
  });
  const links = edges.filter(([from, to]) => from !== to && Math.max(from, to) < nodes.length);
  const strokeOpacity = Math.min(1, (CLEAR_EDGES / links.length) ** 0.75);
  // An arrow stops at the rim of its target, and a mark has only one inset.
  const arrowsInto = nodes.map(({ x, y, r }, target) =>
    Plot.arrow(
      links.filter(([, to]) => to === target).map(([from]) => nodes[from]),
      { x1: "x", y1: "y", x2: x, y2: y, insetEnd: r + 3, bend: 10, stroke: FAINT_INK, strokeWidth: 1.2, strokeOpacity },
    ),
  );
  const labels = nodes.map(({ name, x, y, r }) =>
    Plot.text([[x, y]], {
      text: () => name,
      ...(isCrowded ? outwards(x, y, r + 4) : { dy: (y > -0.01 ? -1 : 1) * (r + 10) }),
      ...HALO,
      fontWeight: 600,
    }),
  );
  return plotElement(
    {
      height: Math.round(canvas.width * (canvas.width < 480 || isCrowded ? 1 : 0.8)),
      marginLeft: 0,
      marginRight: 0,
      marginTop: 8,
      marginBottom: 8,
      ariaLabel: "A graph whose nodes are sized by rank",
      x: { axis: null, domain: [-reach.x, reach.x] },
      y: { axis: null, domain: [-reach.y, reach.y] },
      r: { type: "identity" },
      marks: [arrowsInto, Plot.dot(nodes, { x: "x", y: "y", r: "r", fill: colourOf(0), className: "nodes" }), labels],
    },
    canvas,
  );
}

/** Text along the ring's radius, never upside down. */
function outwards(x: number, y: number, gap: number): Plot.TextOptions {
  const rotate = (-Math.atan(y / x) * 180) / Math.PI;
  return { dx: x * gap, dy: -y * gap, rotate, textAnchor: x < 0 ? "end" : "start" };
}
