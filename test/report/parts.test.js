import { parseHTML } from "linkedom";
import { formatSteps, reportHtml, treeToSvg } from "orebody/report";
import { expect, test } from "vitest";
import { generator } from "../support/data.js";
import { bushyTree, chartBlock, LONG_NAMES, treeChart, upTo } from "./gallery.js";

function textsOf(block, selector) {
  const { document } = parseHTML(reportHtml({ title: "", blocks: [block] }));
  return Array.from(document.querySelectorAll(selector), ({ textContent }) => textContent.trim());
}

const names = (count) => upTo(count, (at) => `n${at}`);
const bars = (labels, more) =>
  chartBlock("", { kind: "bars", valueLabel: "", labels, values: labels.map(() => 1), ...more });
const axes = { xLabel: "", yLabel: "" };
const cells = { rows: 3, cols: 50, data: new Float64Array(150) };

test.each([
  ["30 of 59 bars", bars(names(59)), ".bars svg", 30],
  ["5 of 59 rules", bars(names(5), { whole: { all: 59, noun: "rules" } }), ".bars svg", 5],
  ["300 of 301 rows", { type: "table", title: "", columns: ["a"], rows: upTo(301, (at) => [at]) }, "td", 300],
  ["60 of 61 columns", { type: "table", title: "", columns: names(61), rows: [upTo(61)] }, ".scroll td", 60],
  ["200 of 201 steps", { type: "steps", title: "", steps: names(201).map((title) => ({ title })) }, ".step", 200],
  [
    "40 of 50 columns",
    chartBlock("", { kind: "heatmap", ...axes, rowNames: names(3), columnNames: names(50), cells }),
    ".scroll th.number",
    40,
  ],
  [
    "30 of 31 lines",
    chartBlock("", { kind: "lines", ...axes, series: names(31).map((name) => ({ name, x: [0], y: [0] })) }),
    ".desk .key span",
    30,
  ],
  ["81 of 101 nodes: those with most rows", chartBlock("", treeChart(bushyTree(100))), ".phone li", 81],
])("a cut says so: %s", (words, block, selector, count) => {
  expect(new Set(textsOf(block, "figcaption"))).toEqual(new Set([`Showing ${words}.`]));
  expect(textsOf(block, selector)).toHaveLength(count);
});

test("a root of 40 branches has them all, and a file with fewer says so", () => {
  const tree = bushyTree(40);
  const block = chartBlock("", treeChart(tree));
  expect(textsOf(block, "figcaption")).toEqual([]);
  expect(new Set(textsOf(block, ".desk title"))).toEqual(new Set(upTo(40, (at) => `= town${at}x`)));
  expect(treeToSvg(tree, { maxLeaves: 10 })).toContain("Showing 11 of 41 nodes.");
});

test("different names never get the same label, on a page or in a terminal", () => {
  const padding = "x".repeat(300);
  const hard = [
    ...LONG_NAMES,
    ...["aa", "ab", "ba", "bb"].map(([one, two]) => [padding, one, padding, two, padding].join("")),
  ];
  expect(new Set(textsOf(bars(hard), ".bars > span")).size).toBe(hard.length + 1);
  const table = { columns: ["", "name"], rows: hard.map((name) => ["@", name]) };
  const lines = formatSteps([{ title: "", table }])
    .split("\n")
    .slice(2);
  // A long cell is wrapped, so a mark shows where each row starts.
  expect(
    new Set(
      lines
        .join("")
        .split("@")
        .slice(1)
        .map((row) => row.trim()),
    ).size,
  ).toBe(hard.length);
  expect(Math.max(...lines.map(({ length }) => length))).toBeLessThan(80);
});

test.each([1, 0.1, 1e-9, 1e20])("a histogram counts values that lie on its edges, in steps of %d", (step) => {
  const random = generator(4);
  const whole = upTo(500, () => random.below(20) - 7);
  const values = whole.map((each) => Number((each * step).toPrecision(3)));
  const counts = upTo(20, (at) => String(whole.filter((each) => each === at - 7).length));
  expect(textsOf(chartBlock("", { kind: "histogram", xLabel: "", values }), ".desk rect title")).toEqual(counts);
});

test("lines that set out a table are a table on a page, where they could wrap", () => {
  const table = { columns: ["", "left"], rows: [["up", 41]] };
  const html = reportHtml({ title: "", blocks: [{ type: "lines", title: "Counts", lines: ["a", "41 | up"], table }] });
  expect(html).toMatch(/<td[^>]*>41<\/td>/);
  expect(html).not.toContain("<pre");
});
