import { readdirSync, readFileSync } from "node:fs";
import * as main from "orebody";
import * as node from "orebody/node";
import * as queue from "orebody/queue";
import * as report from "orebody/report";
import { expect, test } from "vitest";
import { reference } from "../scripts/reference/pages.js";

const { pages, undescribed } = await reference();

test("the reference is what `npm run reference` would write", () => {
  const written = readdirSync("docs/reference").map((name) => [name, readFileSync(`docs/reference/${name}`, "utf8")]);
  expect(Object.fromEntries(written)).toEqual(pages);
});

test("every exported function and class has a description", () => {
  expect(undescribed).toEqual([]);
});

test("all that can be imported has a heading, and every link leads to one", () => {
  const headingsIn = (text) => Array.from(text.matchAll(/^### (.*)/gm), ([, heading]) => heading);
  const headings = headingsIn(Object.values(pages).join("\n")).map((heading) => heading.replace(/ type$/, ""));
  expect(Object.keys({ ...main, ...node, ...report, ...queue }).filter((name) => !headings.includes(name))).toEqual([]);
  for (const [name, text] of Object.entries(pages)) {
    for (const [, page, anchor] of text.matchAll(/\]\(([\w.]*)#([\w-]+)\)/g)) {
      const anchors = headingsIn(pages[page || name]).map((heading) => heading.toLowerCase().replace(" ", "-"));
      expect(
        anchors.filter((other) => other === anchor),
        `${anchor} from ${name}`,
      ).toHaveLength(1);
    }
  }
});

test("an option has its default and its range, for a plain function too", () => {
  expect(pages["unsupervised.md"]).toContain("| `minSamples` | `5` | a whole number, at least 1 | The rows within eps");
  expect(pages["unsupervised.md"]).toContain("| `damping` | `0.85` | a number, at least 0 and at most 1 |");
});
