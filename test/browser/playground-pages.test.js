// How the playground's tables and pictures read.
import { build } from "vite";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { BROWSERS, launchBrowser, select } from "./browsers.js";
import { serve } from "./chromium.js";
import { illegible, measureTexts, scrollsSideways } from "./legibility.js";
import { ROOT, userProject } from "./user-project.js";

let server;

beforeAll(async () => {
  const { folder, remove } = userProject();
  const outDir = `${folder}/site`;
  await build({ configFile: `${ROOT}playground/vite.config.ts`, logLevel: "silent", build: { outDir } });
  server = await serve(outDir);
  return () => [server.close(), remove()];
});

describe.each(BROWSERS)("in %s", (name) => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser(name, { colorScheme: "dark" });
  });
  afterAll(() => browser?.close());

  async function open(width) {
    const page = await browser.open(server.url, { width });
    onTestFinished(() => page.close());
    const settled = () => page.waitForFunction(() => document.querySelector("main").ariaBusy === "false");
    async function choose(algorithm, source) {
      for (const [selector, value] of [
        ["#algorithm", algorithm],
        ["#source", source],
      ]) {
        await select(page, selector, value);
        await settled();
      }
    }
    await settled();
    return { page, choose, settled };
  }

  const overflowing = (page) =>
    page.$$eval(".working .scroll", (all) => all.filter((box) => box.scrollWidth > box.clientWidth + 1).length);

  test("each kind of picture can be read at 390 px under a dark theme", async () => {
    const { page, choose } = await open(390);
    const cases = {
      cart: "rents.csv",
      knn: "wine.csv",
      pca: "iris.csv",
      apriori: "baskets.csv",
      pagerank: "links.txt",
    };
    for (const [algorithm, source] of Object.entries(cases)) {
      await choose(algorithm, source);
      expect(await page.$$eval("#stage svg text", (all) => all.length), algorithm).toBeGreaterThan(3);
      expect(illegible(await measureTexts(page)), algorithm).toEqual([]);
      expect(await scrollsSideways(page), algorithm).toBe(false);
    }
  });

  test("the rules are in view at 1280 px, and those left out are offered", async () => {
    const { page, choose } = await open(1280);
    await choose("apriori", "baskets.csv");
    const rules = Number(await page.$eval("#answers div:last-child data", ({ value }) => value));
    const rows = () => page.$$eval("#working .scroll table:first-child tbody tr", (all) => all.length);
    expect(await overflowing(page)).toBe(0);
    expect(await page.$eval("#working figcaption", ({ textContent }) => textContent)).toContain(
      `${await rows()} of ${rules}`,
    );
    await page.click("#working figcaption button");
    expect(await rows()).toBe(rules);
  });

  test("C4.5's gains and the answer to a click are in view at 1280 px", async () => {
    const { page, choose, settled } = await open(1280);
    await choose("c45", "iris.csv");
    await page.click("#stage");
    await page.waitForSelector("#why h2");
    expect(await page.$eval("#why h2", (answer) => answer.getBoundingClientRect().bottom < innerHeight)).toBe(true);
    const step = await page.$$eval("#outline option", (all) => all.findIndex(({ text }) => text.includes("split on")));
    await page.$eval(
      "#step",
      (slider, value) => Object.assign(slider, { value }).dispatchEvent(new Event("input")),
      step,
    );
    await settled();
    expect(await page.$eval("#working .scroll", ({ textContent }) => textContent)).toContain("gain ratio");
    expect(await overflowing(page)).toBe(0);
  });
});
