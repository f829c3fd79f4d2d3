// What k-means and Gaussian mixtures share: several starts, scans of k, and what the automatic paths ask of them.
import { gaussianMixture, kMeans, miniBatchKMeans, scanGaussianMixture, scanKMeans } from "orebody";
import { describe, expect, test } from "vitest";
import { Trace } from "../../src/data/trace.js";
import { column, generator } from "../support/data.js";

const THREE_GROUPS = column([0, 1, 2, 3, 20, 21, 22, 23, 50, 51, 52, 53]);

function around(centres, rowsEach, seed) {
  const { normal } = generator(seed);
  return centres.flatMap((centre) => Array.from({ length: rowsEach }, () => centre.map((at) => at + normal())));
}

test.each([
  ["kMeans", kMeans({ nClusters: 3, nInit: 3 })],
  ["gaussianMixture", gaussianMixture({ nComponents: 3, nInit: 3 })],
])("each step of %s says which start it belongs to", (_, learner) => {
  const [steps, shares] = [[], []];
  learner.fit(THREE_GROUPS, undefined, { onStep: (step) => steps.push(step), onProgress: (at) => shares.push(at) });
  const titles = steps.filter(({ kind }) => kind === "start").map(({ title }) => title);
  expect(titles).toEqual(["Start 1 of 3", "Start 2 of 3", "Start 3 of 3"]);
  let start = 0;
  for (const { kind, facts } of steps.slice(0, -1)) expect(facts.start).toBe(kind === "start" ? ++start : start);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.at(-1)).toBe(1);
});

describe("a scan with no range", () => {
  test.each([1, 2, 3, 4])("finds 35 separate clusters though the silhouette stalls on the way, seed %d", (seed) => {
    const { uniform } = generator(100 + seed);
    const centres = [];
    while (centres.length < 35) {
      const [x, y] = [150 * uniform(), 150 * uniform()];
      if (centres.every(([a, b]) => Math.hypot(x - a, y - b) > 12)) centres.push([x, y]);
    }
    expect(scanKMeans(around(centres, 8, seed)).bestK).toBe(35);
  });

  test("stops at 10 when a few clusters are best", () => {
    const { bestK, results } = scanKMeans(around([[0], [30], [60]], 40, 1));
    expect([bestK, results.at(-1).k]).toEqual([3, 10]);
  });
});

describe("a component of three or four rows", () => {
  const pair = (seed) =>
    around(
      [
        [0, 0],
        [40, 0],
      ],
      8,
      seed,
    );

  test.each([21, 23, 98])("is not believed inside a cluster, though its BIC is lower, seed %d", (seed) => {
    const { bestK, results } = scanGaussianMixture(pair(seed), { ks: [2, 3] });
    expect(results[1].bic).toBeLessThan(results[0].bic);
    expect([bestK, results[1].collapsed]).toEqual([2, true]);
  });

  test("is believed if it lies apart, however thin", () => {
    const apart = [
      [20, 40],
      [21, 41.05],
      [22, 42],
    ];
    expect(scanGaussianMixture([...pair(1), ...apart], { ks: [2, 3] }).bestK).toBe(3);
  });
});

describe.each([
  ["kMeans", kMeans, "init", scanKMeans],
  ["miniBatchKMeans", miniBatchKMeans, "init", scanKMeans],
  ["gaussianMixture", gaussianMixture, "meansInit", scanGaussianMixture],
])("%s", (_, make, centres, scan) => {
  const { clusterCount } = make.definition;
  const X = around([[0], [30], [60]], 30, 1);

  test("chooses its number of clusters, with the scan's own figures", () => {
    const { bestK, results } = clusterCount.scan(() => X, { seed: 4 }, new Trace());
    expect(bestK).toBe(3);
    expect(results).toMatchObject(
      scan(X, { seed: 4 }).results.map((own) => ({ ...own, value: own[clusterCount.measure] })),
    );
  });

  test("leaves a number that the options settle", () => {
    expect(clusterCount.scan(() => X, { [clusterCount.option]: 2 }, new Trace())).toBeUndefined();
    expect(clusterCount.scan(() => X, { [centres]: [[0], [1]] }, new Trace())).toBeUndefined();
  });

  test("says that given centres are in the columns' own units", () => {
    expect([make().traits.inOwnUnits, make({ [centres]: [[0]] }).traits.inOwnUnits]).toEqual([undefined, centres]);
  });
});

test("k-means cannot choose among rows that are all alike", () => {
  const choose = () => kMeans.definition.clusterCount.scan(() => column([1, 1, 1, 1]), {}, new Trace());
  expect(choose).toThrow(/too few or too alike/);
});

test("mini-batch k-means stands in when rows come in batches", () => {
  const standIns = [true, false].map((inBatches) => kMeans.definition.standIn({ inBatches }));
  expect(standIns).toEqual([miniBatchKMeans.definition.name, undefined]);
});
