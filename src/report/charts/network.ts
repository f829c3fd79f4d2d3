/** A few nodes on a ring, each with an area in proportion to its value, and the edges among them. */
import * as Plot from "@observablehq/plot";
import { shortLabels } from "../labels.js";
import type { Page } from "../room.js";
import { plotElement } from "./axes.js";
import { colourOf, FAINT_INK, HALO } from "./theme.js";

export interface Network {
  readonly names: readonly string[];
  readonly values: readonly number[];
  /** The value that gets the largest disc, so that a series of pictures can share one scale. */
  readonly largest: number;
  /** Between positions in `names`. */
  readonly edges: readonly (readonly [from: number, to: number])[];
}

const LONGEST_NAME = 14;
/** The ring's radius is 1, and the rest is room for discs and names. */
const REACH = { x: 1.45, y: 1.3 };

export function drawNetwork({ names, values, largest, edges }: Network, canvas: Page): Element {
  const widest = (canvas.width / 14) * Math.min(1, 12 / names.length);
  const nodes = shortLabels(names, LONGEST_NAME).map((name, at) => {
    const angle = (2 * Math.PI * at) / names.length;
    return { name, x: Math.sin(angle), y: Math.cos(angle), r: widest * Math.sqrt(values[at] / largest) };
  });
  // An arrow stops at the rim of its target, and a mark has only one inset.
  const arrowsInto = nodes.map(({ x, y, r }, target) =>
    Plot.arrow(
      edges.filter(([from, to]) => to === target && from !== to).map(([from]) => nodes[from]),
      { x1: "x", y1: "y", x2: x, y2: y, insetEnd: r + 3, bend: 10, stroke: FAINT_INK, strokeWidth: 1.2 },
    ),
  );
  const labels = nodes.map(({ name, x, y, r }) =>
    Plot.text([[x, y]], {
      text: () => name,
      dy: (y > -0.01 ? -1 : 1) * (r + 10),
      ...HALO,
      fontWeight: 600,
    }),
  );
  return plotElement(
    {
      height: Math.round(canvas.width * (canvas.width < 480 ? 1 : 0.8)),
      marginLeft: 0,
      marginRight: 0,
      marginTop: 8,
      marginBottom: 8,
      ariaLabel: "A graph whose nodes are sized by rank",
      x: { axis: null, domain: [-REACH.x, REACH.x] },
      y: { axis: null, domain: [-REACH.y, REACH.y] },
      r: { type: "identity" },
      marks: [arrowsInto, Plot.dot(nodes, { x: "x", y: "y", r: "r", fill: colourOf(0), className: "nodes" }), labels],
    },
    canvas,
  );
}
