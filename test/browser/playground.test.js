import * as orebody from "orebody";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { generator } from "../support/data.js";
import { launchChromium } from "./chromium.js";
import { expectSameAsCopiedCode, Playground, servePlayground } from "./playground-driver.js";

let browser;
let server;
/** One page for the tests that do not need a fresh one. */
let shared;

beforeAll(async () => {
  [browser, server] = await Promise.all([launchChromium(), servePlayground()]);
  shared = await Playground.open(browser, server.url);
});
afterEach(() => expect(shared.problems.splice(0)).toEqual([]));
afterAll(() => Promise.all([browser?.close(), server?.close()]));

async function fresh(settings) {
  const playground = await Playground.open(browser, server.url, settings);
  onTestFinished(async () => {
    await playground.close();
    expect(playground.problems).toEqual([]);
  });
  return playground;
}

const BARS = '#others [aria-label="bar"] rect';
/** The algorithm, its data, its first step, and marks that its last picture must have so many of. */
const THIRTEEN = [
  ["c45", "picnic.csv", "Gain ratio =", { "#stage .points circle": 16, '[aria-label="A decision tree"]': 1 }],
  ["cart", "iris.csv", "petal_length ≤ 2.45", { "#stage .region": 3, '[aria-label="A decision tree"]': 1 }],
  ["random-forest", "wine.csv", "Tree 1 of 30", { "#stage .region": 3, [BARS]: 2 }],
  ["adaboost", "circles", "Round 1", { "#stage .region": 2 }],
  ["svm", "moons", "rbf", { "#stage .region": 2, "#stage .margins path": 2 }],
  ["knn", "spirals", "Remember all", { "#stage .region": 2, "#stage .spokes path": 5 }],
  ["naive-bayes", "iris.csv", "Priors", { "#stage .region": 3 }],
  ["k-means", "blobs", "Starting centres", { "#stage .region": 3, "#stage .centre": 3 }],
  ["em", "streaks", "Start from k-means", { "#stage .centre": 3, "#stage .ellipse": 6 }],
  ["dbscan", "moons", "Sort each row's distance", { "#stage .region": 2 }],
  ["hierarchical", "blobs", "20 clusters are left", { "#stage .region": 3, '[aria-label="A dendrogram"]': 1 }],
  ["k-medoids", "blobs", "Start from random rows", { "#stage .region": 3, "#stage .centre": 3 }],
  ["isolation-forest", "blobs", "Each tree cuts a sample", { "#stage .shading": 1, "#stage .rings": 1 }],
  ["local-outlier-factor", "iris.csv", "Find each row's 20 nearest", { "#stage .shading": 1, "#stage .rings": 1 }],
  ["pca", "iris.csv", "Subtract each column's mean", { '#stage [aria-label="arrow"] path': 2, [BARS]: 2 }],
  [
    "apriori",
    "baskets.csv",
    "at least 45 of 300 baskets",
    { '#stage .itemset:has-text("butter"):has-text("eggs"):has-text("flour"):has-text("milk")': 1 },
  ],
  ["pagerank", "links.txt", "Starting ranks", { "#stage .nodes circle": 9, '#stage [aria-label="arrow"] path': 17 }],
];

describe("the algorithms", () => {
  const definitions = Object.values(orebody).flatMap((exported) =>
    exported.definition?.name ? exported.definition : [],
  );
  const names = [...new Set(definitions.map(({ name }) => name))];

  test("are the library's named learners, the miners and PageRank", async () => {
    const offered = await shared.page.$$eval("#algorithm option", (options) => options.map(({ value }) => value));
    expect(offered.toSorted()).toEqual([...names, "apriori", "fp-growth", "pagerank"].sort());
  });

  test.each(definitions)("$kind has its own summary and help, and agrees with its code", async (definition) => {
    await shared.choose("algorithm", definition.name);
    await shared.choose("source", definition.task === "regression" ? "rents.csv" : "iris.csv");
    expect(await shared.text("#idea")).toBe(definition.summary);
    const hints = await shared.page.$$eval(".option small", (all) => all.map((hint) => [hint.id, hint.textContent]));
    // An option of an inner learner, such as estimator.maxDepth, has that learner's help.
    for (const [id, hint] of hints.filter(([id]) => !id.includes(".")))
      expect(hint).toBe(definition.options()[id.replace("hint-", "")].description);
    expect(await shared.text("#code")).toContain(`${definition.kind}(`);
    await expectSameAsCopiedCode(shared);
  });

  test("have controls that show what was suggested, keep to the range, and suit the task", async () => {
    const playground = await fresh();
    const shown = (option) => playground.page.getAttribute(`#option-${option}`, "aria-valuetext");
    await playground.choose("algorithm", "cart");
    expect(await shown("ccpAlpha")).toBe("0");
    await playground.choose("source", "iris.csv");
    expect([await shown("ccpAlpha"), await shown("maxDepth")]).toEqual(["cv", "not set"]);
    await playground.page.focus("#option-maxDepth");
    await playground.press("Home");
    expect([await shown("ccpAlpha"), await shown("maxDepth")]).toEqual(["0", "1"]);
    await playground.choose("option-criterion", "entropy");
    expect(await playground.text("#code")).toContain('cart({ criterion: "entropy", maxDepth: 1 })');
    await playground.choose("source", "rents.csv");
    expect(await playground.text("#code")).toContain("cartRegressor({ maxDepth: 1 })");
    expect(await playground.count("#option-criterion")).toBe(0);

    await playground.choose("algorithm", "pca");
    await playground.choose("source", "iris.csv");
    expect(await shown("nComponents")).toBe("0.95");
    await playground.page.focus("#option-nComponents");
    await playground.press("ArrowRight", "ArrowRight", "ArrowRight");
    expect(await playground.count(BARS)).toBe(4);
  });

  test("fp-growth finds what apriori does", async () => {
    await shared.choose("algorithm", "apriori");
    const expected = [await shared.answers(), await shared.count("#stage .itemset")];
    await shared.choose("algorithm", "fp-growth");
    expect([await shared.answers(), await shared.count("#stage .itemset")]).toEqual(expected);
    await expectSameAsCopiedCode(shared);
  });

  test.each(THIRTEEN)("%s on %s is drawn, steps, and agrees with its code", async (id, source, firstStep, marks) => {
    await shared.choose("algorithm", id);
    await shared.choose("source", source);
    for (const [selector, count] of Object.entries(marks)) expect(await shared.count(selector), selector).toBe(count);
    await expectSameAsCopiedCode(shared);
    if (id !== "knn") {
      const last = await shared.picture();
      await shared.goToStep(0);
      expect(await shared.picture()).not.toBe(last);
    }
    if (id === "local-outlier-factor") {
      expect(await shared.text("#working")).toContain("columns scaled to");
      await shared.goToStep(1);
    }
    expect(await shared.text("#working")).toContain(firstStep);
  });

  test.each(["cart", "random-forest", "svm", "knn"])("%s predicts amounts too", async (id) => {
    await shared.choose("algorithm", id);
    await shared.choose("source", "rents.csv");
    expect(await shared.text("#code")).toMatch(/learner = .*Regressor\(/);
    await expectSameAsCopiedCode(shared);
    await shared.click("#all-columns");
    expect(await shared.count("#stage .shading path")).toBeGreaterThan(5);
  });

  test("centres of scaled columns are drawn in the file's units", async () => {
    await shared.choose("algorithm", "k-means");
    await shared.openFile(
      "places.csv",
      "kind,a,b\nu,1000,0.1\nu,1000,0.1\nv,5000,0.2\nv,5000,0.2\nu,9000,0.9\nu,9000,0.9\n",
    );
    await shared.choose("option-init", "k-means++");
    expect(await shared.text("#code")).toContain("autoPipeline");
    const middles = (selector) =>
      shared.page.$$eval(selector, (marks) =>
        marks
          .map((mark) => mark.getBoundingClientRect())
          .map(({ x, y, width, height }) => [x + width / 2, y + height / 2]),
      );
    const [centres, points] = [await middles("#stage .centre path"), await middles("#stage .points circle")];
    expect(centres).toHaveLength(3);
    for (const [x, y] of points)
      expect(Math.min(...centres.map(([cx, cy]) => Math.hypot(cx - x, cy - y)))).toBeLessThan(1);
  });

  test("a click asks why a place gets its answer", async () => {
    await shared.choose("algorithm", "cart");
    await shared.choose("source", "iris.csv");
    const { width, height } = await shared.page.locator("#stage").boundingBox();
    await shared.click("#stage", { position: { x: width * 0.15, y: height * 0.8 } });
    expect(await shared.text("#why")).toMatch(/is setosa.*petal_length ≤ 2\.45/);
  });

  test("playing goes through every step in order, and stops at the end", async () => {
    await shared.choose("algorithm", "pca");
    await shared.choose("source", "iris.csv");
    await shared.page.click("#play");
    for (const step of [1, 2, 3, 4]) await shared.page.locator("#position").getByText(`${step} of 4`).waitFor();
    expect(await shared.text("#play")).toBe("Play");
    await shared.click("#previous");
    expect(await shared.text("#working")).toContain("Eigenvalues");
  });
});

describe("drawing", () => {
  test("by mouse adds, sprays and erases points, and the board stays still", async () => {
    const playground = await fresh();
    const { page } = playground;
    await playground.choose("algorithm", "knn");
    await playground.choose("source", "drawing");
    expect(await playground.error()).toBe("");
    const frame = () => page.locator('#stage [aria-label="frame"]').boundingBox();
    const board = await frame();
    const at = (across, down) => [board.x + across * board.width, board.y + down * board.height];

    await page.mouse.click(...at(0.25, 0.5));
    await playground.settled();
    expect(await playground.error()).toContain("nNeighbors");
    expect(await frame()).toEqual(board);

    await page.getByText("Add B").click();
    await page.mouse.move(...at(0.75, 0.1));
    await page.mouse.down();
    await page.mouse.move(...at(0.75, 0.9), { steps: 8 });
    await page.mouse.up();
    await playground.settled();
    expect(await playground.count("#stage .points circle")).toBe(10);
    await expectSameAsCopiedCode(playground);

    await page.getByText("Erase").click();
    await page.evaluate(() => scrollTo(0, 0));
    await page.mouse.click(...at(0.25, 0.5));
    await playground.settled();
    expect(await playground.count("#stage .points circle")).toBe(9);
    expect(await playground.count('#stage .points [fill="#0072b2"]')).toBe(0);
  });

  test("and everything else works by keyboard alone", async () => {
    const playground = await fresh();
    const tabTo = async (selector, key = "Tab") => {
      for (let presses = 0; presses < 40; presses++) {
        if (await playground.page.evaluate((wanted) => document.activeElement.matches(wanted), selector)) return;
        await playground.page.keyboard.press(key);
      }
      throw new Error(`${key} never reaches ${selector}.`);
    };
    await tabTo("#algorithm");
    await playground.press(..."cart");
    await tabTo("#source");
    await playground.press("End");
    await tabTo("#file");
    await tabTo("#option-maxDepth");
    await playground.press("Home", "ArrowRight");

    await tabTo("#stage");
    await playground.press("Shift+ArrowLeft", "Enter", "ArrowUp", "Enter");
    expect(await playground.text("#cursor")).toBe("x 4.500, y 4.690");
    await playground.press("Tab", "ArrowRight", "Shift+Tab", "Shift+ArrowRight", "Shift+ArrowRight", "Space");
    expect(await playground.count("#stage .points circle")).toBe(3);
    expect(await playground.page.isVisible("#stage .cursor")).toBe(true);

    await tabTo("#previous", "Shift+Tab");
    await playground.press("Enter", "Enter", "Enter");
    expect(await playground.text("#working")).toContain("split on x ≤ 6");
    await tabTo("#copy");
    await playground.press("Enter");
    await playground.page.getByText("Copied.").waitFor();
    expect(await playground.page.evaluate(() => navigator.clipboard.readText())).toContain("maxDepth: 2");
  });
});

describe("the user's file", () => {
  const MARKUP = '<img src="x" onerror="alert(1)">';
  const cell = (text) => `"${text.replaceAll('"', '""')}"`;

  test("never leaves the browser, and its text stays text", async () => {
    const playground = await fresh();
    const before = server.requests.length;
    const rows = Array.from(
      { length: 20 },
      (_, row) => `${row + 1},${(row * 7) % 20}.5,${row % 3}.5,${cell((row * 7) % 20 < 9 ? MARKUP : "</script>")}`,
    );
    await playground.choose("algorithm", "cart");
    await playground.dropFile(
      "secret's.csv",
      [`id,${cell(`${MARKUP}\`);`)},__proto__,kind`, ...rows, "21,1.5,1.5,"].join("\n"),
    );
    await playground.click("#stage");

    for (const part of ["#stage", "#why", "#outline", "#x"])
      expect(await playground.text(part), part).toContain("<img src=");
    expect(await playground.count("main img, main script")).toBe(0);
    expect(await playground.text("#notes")).toMatch(/"id" \(a row number\).*1 row with no "kind"/);
    await expectSameAsCopiedCode(playground);
    expect(playground.requests.filter((url) => !url.startsWith(server.url) && !url.startsWith("blob:"))).toEqual([]);
    for (const request of server.requests.slice(before)) expect(request).toMatch(/^GET [\w/]+\/assets\/[\w-]+\.js$/);
  });

  test("may need an encoding, and another target", async () => {
    await shared.choose("algorithm", "c45");
    const lines = [
      "météo,café,note",
      ...Array.from({ length: 8 }, (_, row) => (row % 2 ? "été,glacé,a" : "hiver,brûlant,a")),
    ];
    await shared.openFile("menu.csv", Buffer.from(lines.join("\n"), "latin1"));
    expect(await shared.error()).toMatch(/menu\.csv.*encoding/);
    await shared.choose("reading-encoding", "windows-1252");
    await shared.choose("reading-header", "true");
    await shared.choose("target", "café");
    expect(await shared.text("#outline")).toContain("météo = été: predict glacé");
    await expectSameAsCopiedCode(shared);
  });

  test("has its remedies offered as controls", async () => {
    await shared.choose("algorithm", "cart");
    const rows = Array.from(
      { length: 20 },
      (_, row) => `${row + 1},${row === 7 ? "lost" : (row * 7) % 20}.5,${"ab"[row % 2]}`,
    );
    await shared.openFile("sizes.csv", ["n,size,kind", ...rows].join("\n"));
    expect(await shared.error()).toContain('"lost.5"');
    await shared.click('#error button:has-text("missing")');
    expect(await shared.error()).toBe("");
    await shared.page.selectOption('#notes select[aria-label="keep"]', "n");
    await shared.settled();
    expect(await shared.text("#code")).toMatch(/missing: \["lost.5"\].*keep: \["n"\]/s);
    await expectSameAsCopiedCode(shared);
  });

  test("may have a rare class, which accuracy alone would hide", async () => {
    await shared.choose("algorithm", "knn");
    const rows = Array.from({ length: 100 }, (_, row) => `${row}.5,${row}.25,${row % 10 ? "ok" : "fraud"}`);
    await shared.openFile("cards.csv", ["a,b,kind", ...rows].join("\n"));
    const expected = ["Training accuracy: 0.9", "Training balanced accuracy: 0.5", "Baseline accuracy: 0.9"];
    expect(await shared.answers()).toEqual(expect.arrayContaining(expected));
    await expectSameAsCopiedCode(shared);
    await shared.choose("source", "iris.csv");
    expect(await shared.text("#answers")).not.toContain("balanced");
  });

  test("may hold baskets or links", async () => {
    await shared.choose("algorithm", "apriori");
    await shared.dropFile("pairs.txt", "a b\nc b\nd b\n".repeat(2));
    expect(await shared.answers()).toEqual(["Frequent itemsets: 7", "Rules: 6"]);
    await shared.choose("algorithm", "pagerank");
    await shared.click("#option-directed");
    expect(await shared.answers()).toContain("Top node: b");
    await expectSameAsCopiedCode(shared);
  });

  test.each([
    ["one column", "k-means", "size\n1.5\n2.5\n7.5\n8.5\n20.5\n"],
    ["a constant column", "em", "a,b\n1.5,3\n2.5,3\n7.5,3\n8.5,3\n20.5,3\n21,3\n"],
    ["dates", "cart", "day,sales,kind\n2020-01-05,1.5,a\n2020-03-01,2.5,a\n2021-07-09,1.5,b\n2021-09-09,4,b\n"],
    ["no row with both plotted values", "cart", "a,b,kind\n1.5,,u\n2.5,,u\n,3.5,v\n,4.5,v\n"],
    [
      "only text",
      "naive-bayes",
      `text,kind\n${Array.from({ length: 60 }, (_, row) => `${row % 2 ? "win a big cash prize today" : "see you at the lunch table"} number ${row},${row % 2 ? "spam" : "ham"}`).join("\n")}`,
    ],
  ])("may have %s", async (_, id, text) => {
    await shared.choose("algorithm", id);
    await shared.openFile("odd.csv", text);
    expect(await shared.error()).toBe("");
    expect(await shared.answers()).not.toEqual([]);
  });

  test("gets a clear error when it does not suit, and the page recovers", async () => {
    await shared.choose("algorithm", "c45");
    await shared.openFile("empty.csv", "");
    expect(await shared.error()).toMatch(/empty\.csv.*empty/);
    expect(await shared.answers()).toEqual([]);
    await shared.choose("source", "rents.csv");
    expect(await shared.error()).toContain('"rent" holds amounts');
    await shared.choose("target", "balcony");
    expect(await shared.error()).toBe("");
  });

  test("does not hold up the page while it is fitted, and a newer request stops the fit", async () => {
    const playground = await fresh();
    const { uniform, below } = generator(1);
    const noise = Array.from(
      { length: 100_000 },
      () => `${uniform().toFixed(4)},${uniform().toFixed(4)},${"ab"[below(2)]}`,
    );
    await playground.choose("algorithm", "svm");
    const [worker] = playground.page.workers();
    const buffer = Buffer.from(`x,y,kind\n${noise.join("\n")}`);
    await playground.page.setInputFiles("#file", { name: "noise.csv", mimeType: "text/csv", buffer });
    await playground.choose("source", "moons");
    await expect.poll(() => playground.page.workers().includes(worker), { timeout: 15_000 }).toBe(false);
    expect(await playground.text("#code")).toContain("moons.csv");
  });
});

test("every algorithm fits a narrow screen, where a tap draws", async () => {
  const playground = await fresh({ viewport: { width: 340, height: 640 }, hasTouch: true });
  for (const [id] of THIRTEEN) {
    await playground.choose("algorithm", id);
    expect(await playground.page.evaluate(() => document.documentElement.scrollWidth), id).toBe(340);
    expect((await playground.page.locator("#stage > *").boundingBox()).width, id).toBeGreaterThan(260);
  }
  await playground.choose("algorithm", "k-means");
  await playground.choose("source", "drawing");
  await playground.page.tap("#stage");
  await playground.settled();
  expect(await playground.count("#stage .points circle")).toBe(1);
});
