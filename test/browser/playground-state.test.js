// What the playground remembers, and what it says while it works, in each browser.
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { generator } from "../support/data.js";
import { BROWSERS, launchBrowser, select } from "./browsers.js";
import { Playground, servePlayground } from "./playground-driver.js";

let server;
beforeAll(async () => {
  server = await servePlayground();
  return server.close;
});

const POINTS = "#stage .points circle";
const PEN = (name) => `#tools label:has([value="${name}"])`;
const patiently = { timeout: 30_000 };

/** An SVM takes minutes over these, and a tree of one split no time. */
function noise(rows) {
  const { uniform, below } = generator(1);
  const lines = Array.from({ length: rows }, () => `${uniform().toFixed(4)},${uniform().toFixed(4)},${"ab"[below(2)]}`);
  return `x,y,kind\n${lines.join("\n")}`;
}

/** All that a person would compare between two windows. */
async function viewOf(playground) {
  const texts = await Promise.all(
    ["#position", "#working", "#why", "#code", "#notice"].map((id) => playground.text(id)),
  );
  const controls = await playground.page.$$eval(".settings :is(select, input)", (all) =>
    all.filter((input) => !input.closest("[hidden]")).map(({ id, value, checked }) => [id, value, checked]),
  );
  return { texts, controls, picture: await playground.picture(), answers: await playground.answers() };
}

describe.each(BROWSERS)("in %s", (name) => {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser(name);
  });
  afterEach(() => expect(browser.problems.splice(0)).toEqual([]));
  afterAll(() => browser?.close());

  async function open(address = "") {
    const page = await browser.open(address.startsWith("http") ? address : server.url + address, {
      width: 1400,
      height: 900,
    });
    onTestFinished(() => page.close());
    const playground = new Playground(page);
    await playground.settled();
    return playground;
  }

  async function reload(playground) {
    await playground.page.reload();
    await playground.settled();
  }

  test("every algorithm replies to one point, one class and two classes on an empty board", async () => {
    const playground = await open();
    const names = await playground.page.$$eval("#algorithm option", (options) => options.map(({ value }) => value));
    const strokes = [
      ["A", [[0.2, 0.3]]],
      [
        "A",
        [
          [0.3, 0.2],
          [0.15, 0.45],
        ],
      ],
      [
        "B",
        [
          [0.7, 0.8],
          [0.8, 0.65],
          [0.9, 0.85],
        ],
      ],
    ];
    for (const algorithm of names.filter((other) => !["apriori", "fp-growth", "pagerank"].includes(other))) {
      await playground.move(`algorithm=${algorithm}&data=drawing`);
      let drawn = 0;
      for (const [pen, places] of strokes) {
        await playground.page.$eval(PEN(pen), (label) => label.click());
        for (const place of places) await playground.clickPlot(...place);
        drawn += places.length;
        const [error, answers] = [await playground.error(), await playground.answers()];
        const label = `${algorithm} with ${drawn}: ${error}`;
        expect(await playground.count(POINTS), label).toBe(drawn);
        expect(error !== "" || answers.length > 0, label).toBe(true);
        expect(`${error} ${answers}`, label).not.toMatch(/Error:|undefined|--\w/);
        expect(await playground.count("#error code, #notes code"), label).toBe(0);
      }
      expect(await playground.error(), algorithm).toBe("");
    }
  }, 300_000);

  describe("the address", () => {
    test("gives the same view after a reload and as a link", async () => {
      const playground = await open();
      await playground.choose("algorithm", "cart");
      await playground.choose("source", "loans.csv");
      await playground.choose("option-criterion", "entropy");
      await playground.choose("x", "amount");
      await playground.click("#feature-count");
      await playground.click('#features [value="income"]');
      await playground.goToStep(2);
      await playground.clickPlot(0.4, 0.6);
      const view = await viewOf(playground);
      expect(view.texts.join()).toMatch(/3 of.*Why the answer.*ignore: \["income"\].*entropy/s);
      const link = await playground.address();
      await reload(playground);
      expect(await viewOf(playground)).toEqual(view);
      expect(await viewOf(await open(link))).toEqual(view);
    });

    test("holds a drawing, and Back undoes Clear, even after a reload", async () => {
      const playground = await open("#algorithm=svm&data=moons");
      await playground.click(PEN("C"));
      await playground.clickPlot(0.9, 0.1);
      const view = await viewOf(playground);
      expect(await playground.count(POINTS)).toBe(241);
      await playground.click("#tools button");
      expect(await playground.count(POINTS)).toBe(0);
      await playground.move(-1);
      expect(await viewOf(playground)).toEqual(view);
      await playground.move(1);
      await reload(playground);
      expect(await playground.count(POINTS)).toBe(0);
      await playground.move(-1);
      expect(await viewOf(playground)).toEqual(view);
    });

    test("adds no entry for a step, and keeps up with many", async () => {
      const playground = await open("#algorithm=random-forest&data=iris.csv");
      const entries = () => playground.page.evaluate(() => history.length);
      const before = await entries();
      await playground.page.$eval("#step", (slider) => {
        for (let at = 0; at <= 300; at++) Object.assign(slider, { value: at < 300 ? at % 5 : 7 }).oninput();
      });
      await expect.poll(() => playground.address(), patiently).toMatch(/step=8&/);
      expect(await entries()).toBe(before);
    });

    test("holds nothing of the user's file, though Back returns to it", async () => {
      const playground = await open("#algorithm=cart&set.maxDepth=2");
      const rows = Array.from(
        { length: 20 },
        (_, row) => `${row}.5,${(row * 7) % 20}.5,${"uv"[row % 2]},${"pq"[Number(row > 9)]}`,
      );
      await playground.dropFile("payroll.csv", ["salary,bonus,union,illness", ...rows].join("\n"));
      await playground.choose("target", "union");
      await playground.click("#problem summary");
      await playground.choose("wish-posLabel", "u");
      await playground.clickPlot(0.5, 0.5);
      expect(await playground.address()).toBe(`${server.url}#algorithm=cart&data=file&set.maxDepth=2`);
      expect(await playground.page.evaluate(() => typeof history.state)).toBe("number");
      const view = await viewOf(playground);
      await playground.choose("source", "iris.csv");
      await playground.move(-1);
      expect(await viewOf(playground)).toEqual(view);
      await reload(playground);
      expect(await playground.text("#notice")).toContain("Open the file again");
      expect(await playground.text("#code")).toContain("maxDepth: 2");
    });

    test("that is damaged, outdated or hostile gives a message and a working page", async () => {
      const MARKUP = encodeURIComponent('<img src="x" onerror="alert(1)">');
      const playground = await open();
      const cases = [
        ["algorithm=perceptron", 'algorithm "perceptron"'],
        [`algorithm=cart&data=${MARKUP}`, "<img src="],
        [`${MARKUP}=1&__proto__=1&set.constructor=1`, "__proto__"],
        ["algorithm=apriori&data=iris.csv", 'data "iris.csv"'],
        ["algorithm=random-forest&set.nEstimators=1000000000", 'set.nEstimators "1000000000"'],
        ["algorithm=cart&data=iris.csv&cv=1000000&coverage=7", '"cv"'],
        ["step=-1&ask=NaN_1", 'step "-1", ask "NaN_1"'],
        ["points=A1_2B3", "points"],
        ["points=A99999_1", "points"],
        ["data=iris.csv&points=A1_1", "points"],
        [`points=${"A1_1".repeat(1501)}`, "points"],
        [`x=${"a".repeat(60_000)}`, "over 50000 characters"],
        ["%E0%A4%A", "damaged"],
        [`algorithm=cart&data=iris.csv&target=${MARKUP}&ignore=gone`, /no column "gone".*no column "<img/],
        ["algorithm=pca&data=iris.csv&step=999999999&ask=1e300_0", "no step 999999999"],
      ];
      for (const [address, message] of cases) {
        await playground.move(address);
        const said = await Promise.all(["#notice", "#notes", "#caveats"].map((id) => playground.text(id)));
        expect(said.join(), address.slice(0, 60)).toMatch(message);
        expect(await playground.error()).toBe("");
        expect(await playground.answers()).not.toEqual([]);
        expect(await playground.count("body img")).toBe(0);
      }
    });
  });

  describe("while it works", () => {
    test("another file's results go at once, and the fit can be stopped", async () => {
      const playground = await open("#algorithm=svm&data=iris.csv");
      await playground.drop("noise.csv", noise(60_000));
      for (const id of ["#answers", "#code", "#working", "#caveats"]) expect(await playground.text(id), id).toBe("");
      await expect.poll(() => playground.text("#status"), patiently).toBe("Fitting: svm on noise.csv…");
      await expect.poll(() => playground.count(POINTS), patiently).toBe(1500);
      expect(await playground.answers()).toEqual([]);
      await playground.click("#stop");
      expect(await playground.error()).toBe("Stopped. Run it again");
      await playground.choose("source", "moons");
      expect(await playground.text("#code")).toContain("moons.csv");
    });

    test("results of other options fade, and their code cannot be taken", async () => {
      const playground = await open("#algorithm=cart&data=iris.csv");
      const during = await playground.page.$eval("#option-criterion", (menu) => {
        Object.assign(menu, { value: "entropy" }).onchange();
        const find = (id) => document.getElementById(id);
        for (const fading of [find("answers"), find("stage")].flatMap((part) => part.getAnimations())) fading.finish();
        const faded = ["answers", "stage"].map((id) => getComputedStyle(find(id)).opacity < 0.5);
        return [find("status").textContent, ...faded, find("copy").disabled, find("download").disabled];
      });
      expect(during).toEqual([expect.stringMatching(/^Fitting.*from before your change/), true, true, true, true]);
      await playground.settled();
      expect([await playground.count(".stale, #copy:disabled"), await playground.text("#status")]).toEqual([0, ""]);
    });

    test("a long fit shows how far it has got", async () => {
      const playground = await open("#algorithm=random-forest");
      await playground.drop("noise.csv", noise(60_000));
      const share = () => playground.page.$eval("#progress", ({ position }) => position);
      await expect.poll(share, patiently).toBeGreaterThan(0);
      await select(playground.page, "#source", "blobs");
      await playground.settled();
      expect(await playground.text("#code")).toContain("blobs.csv");
    });

    test("it says what the figures leave out", async () => {
      const playground = await open("#algorithm=cart&data=iris.csv&set.maxDepth=2");
      expect(await playground.text("#caveats")).toContain('Only "petal_length" and "petal_width" of the 4 columns');
      await playground.click("#caveats button");
      expect(await playground.text("#caveats")).toBe("");
      await playground.goToStep(0);
      expect(await playground.text("#caveats")).toContain("the final result's");
      for (const [rows, reason] of [
        [14, "under 15 rows"],
        [5001, "over 5,000 rows"],
      ]) {
        await playground.dropFile(`${rows}.csv`, noise(rows));
        expect(await playground.text("#caveats")).toContain(`Not cross-validated, with ${reason}`);
        expect(await playground.text("#answers")).not.toContain("Cross-validated");
      }
      await playground.click("#caveats button");
      expect(await playground.text("#answers")).toContain("Cross-validated accuracy");
    });
  });
});
