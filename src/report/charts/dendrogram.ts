/** A tree of merges on its side: a leaf to a line, with heights across. Each cluster has a colour. */
import * as Plot from "@observablehq/plot";
import type { Dendrogram } from "../../algorithms/hierarchical/dendrogram.js";
import { leafName, mergesShown } from "../dendrogram-text.js";
import type { Canvas } from "../room.js";
import { namedTicks, plotElement } from "./axes.js";
import { colourOf, FAINT_INK } from "./theme.js";

const LINE_HEIGHT = 16;
const MARGINS = { marginTop: 24, marginBottom: 24 };

export function drawDendrogram(dendrogram: Dendrogram, canvas: Canvas): Element {
  const { leaves, merges, cutHeight } = dendrogram;
  const inkOf = (cluster: number) => (cluster < 0 ? FAINT_INK : colourOf(cluster));
  const nodes = leaves.map(({ cluster }, y) => ({ x: 0, y, cluster }));
  const lines = merges.flatMap(({ first, second, height, cluster }) => {
    const [a, b] = [nodes[first], nodes[second]];
    nodes.push({ x: height, y: (a.y + b.y) / 2, cluster });
    const arms = [a, b].map(({ x, y, cluster }) => ({ x1: x, y1: y, x2: height, y2: y, ink: inkOf(cluster) }));
    return [...arms, { x1: height, y1: a.y, x2: height, y2: b.y, ink: inkOf(cluster) }];
  });
  canvas.room.record(mergesShown(dendrogram));
  const cuts = cutHeight === undefined ? [] : [cutHeight];
  return plotElement(
    {
      ...MARGINS,
      height: MARGINS.marginTop + MARGINS.marginBottom + LINE_HEIGHT * leaves.length,
      ariaLabel: "A dendrogram",
      x: { label: "height of the merge", domain: [0, merges.at(-1)?.height || 1], nice: true },
      y: { domain: [leaves.length - 0.5, -0.5], ...namedTicks(leaves.map(leafName), canvas), tickSize: 0 },
      color: { type: "identity" },
      marks: [
        Plot.link(lines, {
          x1: "x1",
          y1: "y1",
          x2: "x2",
          y2: "y2",
          stroke: "ink",
          strokeWidth: 1.6,
          strokeLinecap: "square",
        }),
        Plot.ruleX(cuts, { stroke: FAINT_INK, strokeDasharray: "4 3" }),
        Plot.text(cuts, { x: (height) => height, text: () => "cut", frameAnchor: "top", dy: -14, fill: FAINT_INK }),
      ],
    },
    canvas,
  );
}
