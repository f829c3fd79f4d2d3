/** A tree of merges on its side: a leaf to a line, with heights across. Each cluster has a colour. */
import * as Plot from "@observablehq/plot";
import type { Dendrogram } from "../../algorithms/hierarchical/dendrogram.js";
import { leafName, leftOutOf } from "../dendrogram-text.js";
import { type Canvas, colourOf, FAINT_INK, plotOptions, sideLabels } from "./theme.js";

const LINE_HEIGHT = 16;
const MARGINS = { marginTop: 24, marginBottom: 42 };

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
  const { margin, scale } = sideLabels(leaves.map(leafName));
  const cuts = cutHeight === undefined ? [] : [cutHeight];
  return Plot.plot({
    ...plotOptions(canvas),
    ...MARGINS,
    marginLeft: margin,
    height: MARGINS.marginTop + MARGINS.marginBottom + LINE_HEIGHT * leaves.length,
    ariaLabel: "A dendrogram",
    caption: leftOutOf(dendrogram),
    x: { label: "height of the merge", domain: [0, merges.at(-1)?.height || 1], nice: true },
    y: { domain: [leaves.length - 0.5, -0.5], ticks: scale.domain, tickFormat: scale.tickFormat, tickSize: 0 },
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
  });
}
