import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { reportHtml } from "orebody/report";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { orebody, scratchFiles } from "../cli/support.js";
import { bushyTree, chartBlock, gallery, LETTERS, largeTree, treeChart, upTo } from "../report/gallery.js";
import { BROWSERS, launchBrowser } from "./browsers.js";
import { serve } from "./chromium.js";
import { illegible, measureTexts, scrollsSideways } from "./legibility.js";

const file = scratchFiles();
const CHARTS = gallery();
const table = (title, columns, rows) => ({ type: "table", title, columns, rows });
/** No two of their cells are alike, so each can be looked for. */
const TABLES = [
  table(
    "wide",
    upTo(45, (at) => `head${at}x`),
    upTo(4, (row) => upTo(45, (at) => 7_000_000 + 100 * row + at)),
  ),
  table(
    "long",
    ["name", "count"],
    upTo(150, (row) => [`row${row}x`, 8_000_000 + row]),
  ),
];
let server;

beforeAll(async () => {
  const lines = { type: "lines", title: "lines", lines: [upTo(60, (at) => `word${at}x`).join(" ")] };
  const trees = [bushyTree(70), largeTree()].map((model) => chartBlock("tree", treeChart(model)));
  const matrix = CHARTS.find(({ title }) => title === "confusion");
  writeFileSync(
    file("charts.html"),
    reportHtml({ title: "Charts", notes: ["A note"], blocks: [...CHARTS, ...TABLES] }),
  );
  writeFileSync(file("printed.html"), reportHtml({ title: "Printed", blocks: [...TABLES, lines, ...trees, matrix] }));

  // The model says "high" from 5 up. The new rows are sorted, so no batch is like the whole.
  const training = file("training.csv", ["x,y", ...upTo(100, (at) => `${at % 10},${at % 10 < 5 ? "low" : "high"}`)]);
  const runs = [
    ["1,low", 700],
    ["1,high", 30],
    ["8,low", 9],
    ["8,high", 261],
    ["8,", 50],
  ];
  const rows = file("rows.csv", ["x,y", ...runs.flatMap(([line, count]) => upTo(count, () => line))]);
  await orebody(["train", training, "--target", "y", "--cv", "0", "--out", file("model.json")]);
  await orebody(["predict", file("model.json"), rows, "--batch-rows", "200", "--report", file("predicted.html")]);
  server = await serve(file(""));
  return server.close;
});

describe.each(BROWSERS)("in %s", (name) => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser(name, { colorScheme: "dark" });
  });
  afterAll(() => browser?.close());

  async function open(page, viewport, using = browser) {
    const opened = await using.open(`${server.url}${page}.html`, viewport);
    onTestFinished(() => opened.close());
    return opened;
  }

  async function expectLegible(page) {
    const texts = await measureTexts(page);
    expect(illegible(texts)).toEqual([]);
    expect(await scrollsSideways(page)).toBe(false);
    for (const { title } of CHARTS)
      expect(texts.filter((text) => text.title === title).length, title).toBeGreaterThan(3);
  }

  test("the gallery has every kind of chart", () => {
    const source = readFileSync("src/report/charts/draw.ts", "utf8");
    const kinds = Array.from(source.matchAll(/case "(\w+)"/g), ([, kind]) => kind);
    expect(new Set(CHARTS.map(({ chart }) => chart.kind))).toEqual(new Set(kinds));
  });

  test.each([390, 800, 1280])("every chart can be read at %i px under a dark theme", async (width) => {
    const page = await open("charts", { width });
    expect(await page.evaluate(() => getComputedStyle(document.documentElement).colorScheme)).toBe("dark");
    await expectLegible(page);
  });

  test.runIf(name === "chromium")("and under a light one, and in forced colours", async () => {
    const page = await open("charts", { width: 390 });
    await page.emulateMedia({ colorScheme: "light" });
    await expectLegible(page);
    await page.emulateMedia({ colorScheme: "dark", forcedColors: "active" });
    await expectLegible(page);
  });

  test("predictions are counted and scored over all the batches", async () => {
    const page = await open("predicted");
    const cellsOf = (selector) => page.$$eval(selector, (all) => all.map(({ textContent }) => textContent));
    expect(await cellsOf(".bars > span")).toEqual(["low", "730", "high", "320"]);
    expect(await cellsOf(".heatmap td")).toEqual(["high", "261", "30", "low", "9", "700"]);
    const [precision, recall] = [261 / 270, 261 / 291].map((score) => score.toFixed(3));
    expect((await cellsOf(".grid td")).slice(0, 3)).toEqual(["high", precision, recall]);
  });

  test("A4 has every row, column and node that the screen has, at full size", async () => {
    const page = await open("printed");
    const nodes = await page.$$eval(".tablet .outline li .faint", (all) => all.map(({ textContent }) => textContent));
    const captions = await page.$$eval("figcaption", (all) => all.map(({ textContent }) => textContent.trim()));
    const input = await page.pdf({ format: "A4" });
    const read = (...flags) => execFileSync("pdftotext", [...flags, "-", "-"], { input, encoding: "utf8" });
    const text = read("-layout").replace(/\s+/g, " ");
    const words = new Set(text.split(/[ :]/));
    const wanted = [
      ...TABLES.flatMap(({ columns, rows }) => [...columns, ...rows.flat()]),
      ...upTo(60, (at) => `word${at}x`),
      ...upTo(70, (at) => `town${at}x`),
      ...LETTERS,
      ...CHARTS.find(({ title }) => title === "confusion").chart.cells.data,
    ];
    expect(wanted.filter((word) => !words.has(String(word)))).toEqual([]);
    expect(nodes.length).toBeGreaterThan(90);
    expect([...nodes, ...captions].filter((phrase) => !text.includes(phrase))).toEqual([]);
    // A browser shrinks a whole page to fit its widest part.
    const heights = Array.from(
      read("-bbox").matchAll(/yMin="(.*?)".*?yMax="(.*?)">\w/g),
      ([, top, bottom]) => bottom - top,
    );
    expect(Math.min(...heights)).toBeGreaterThan(7);
  });
});
