import { parseHTML } from "linkedom";
import { c45, cart } from "orebody";
import { formatSteps, reportHtml, treeToDot, treeToSvg } from "orebody/report";
import { expect, test } from "vitest";
import { blobs, column } from "../support/data.js";

const NAME = 'a "b" \\N &amp; <i>';
const small = c45().fit(
  [1, 2, 3, 4].map((value) => ({ [NAME]: value })),
  ["<x>", "<x>", "y", "y"],
);

test("DOT has a node for each of the tree's, with its text escaped", () => {
  expect(treeToDot(small).split("\n").slice(2, -2)).toEqual([
    '  n0 [label="a \\"b\\" \\\\N &amp;amp; <i>\\n4 rows"];',
    '  n1 [label="<x>\\n2 rows", style="rounded,filled"];',
    '  n0 -> n1 [label="≤ 2"];',
    '  n2 [label="y\\n2 rows", style="rounded,filled"];',
    '  n0 -> n2 [label="> 2"];',
  ]);
});

test("SVG holds the names as text", () => {
  const { document } = parseHTML(treeToSvg(small));
  expect(Array.from(document.querySelectorAll("text"), ({ textContent }) => textContent)).toContain(NAME);
  expect(document.querySelector("i, x")).toBe(null);
});

test("a report of a huge tree and 200,000 points stays small, and says what it left out", () => {
  const rows = Array.from({ length: 3000 }, (_, row) => row);
  const chain = cart().fit(
    column(rows),
    rows.map((row) => row % 2),
  );
  const { X, y } = blobs({ rows: 200_000, cols: 2 });
  const [xs, ys] = [0, 1].map((at) => X.map((row) => row[at]));
  const charts = [
    { kind: "tree", nodes: chain.nodes(), classes: chain.classes },
    { kind: "scatter", xLabel: "x", yLabel: "y", x: xs, y: ys, groups: y },
    { kind: "lines", xLabel: "x", yLabel: "y", series: [{ name: "line", x: xs, y: ys }] },
    { kind: "histogram", xLabel: "x", values: xs },
    { kind: "silhouette", values: xs, clusters: y },
  ];
  const html = reportHtml({
    title: "Large",
    blocks: charts.map((chart) => ({ type: "chart", title: chart.kind, chart })),
  });
  expect(html.length).toBeLessThan(300_000);
  expect(html).toMatch(/\+59\d\d nodes[\s\S]*2500 of 200000 points: a random sample/);
  expect(html).not.toContain("NaN");
});

test("steps print with their figures lined up, wide characters too", () => {
  const table = {
    columns: ["split", "gain"],
    rows: [
      ["纹理", 0.3806],
      ["colour", 1],
    ],
  };
  const text = formatSteps([{ kind: "split", title: "Root", depth: 1, facts: { entropy: 0.9975026 }, table }]);
  expect(text.split("\n")).toEqual([
    "  Root  (entropy 0.998)",
    "    split    gain",
    "    纹理    0.381",
    "    colour  1.000",
  ]);
});
