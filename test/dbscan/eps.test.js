import { dbscan, kDistances, suggestEps } from "orebody";
import { expect, test } from "vitest";
import { column, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";

/** Three rings of 200 rows, one inside another, and then rows scattered far and wide. */
function rings(noise, width) {
  const { uniform, normal } = generator(1);
  const ring = (_, row) => {
    const [angle, radius] = [((row + uniform()) * Math.PI) / 300, 10 + 4 * (row % 3) + 0.2 * normal()];
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  };
  return [
    ...Array.from({ length: 600 }, ring),
    ...Array.from({ length: noise }, () => [30 + uniform() * width, uniform() * width]),
  ];
}

test("a k-distance is the least eps that makes its row a core point", () => {
  const rows = column([0, 1, 3, 7]);
  expect([...kDistances(rows, { minSamples: 3 })]).toEqual([2, 3, 3, 6]);
  expect([1.9, 2, 3, 6].map((eps) => dbscan({ eps, minSamples: 3 }).fit(rows).coreSampleIndices.length)).toEqual([
    0, 1, 3, 4,
  ]);
});

test.each([
  ["no noise", 0, 0],
  ["much noise", 250, 100],
  ["wild outliers", 3, 1e9],
])("the suggested eps finds the rings with %s", (_, noise, width) => {
  const rows = rings(noise, width);
  const model = dbscan({ eps: "auto" }).fit(rows);
  expect(model.eps).toBe(suggestEps(rows));
  expect([...model.labels]).toEqual(rows.map((_, row) => (row < 600 ? row % 3 : -1)));
});

test("the suggestion scales with the data", () => {
  const rows = rings(30, 100);
  expectClose(suggestEps(rows.map((row) => row.map((value) => value * 1e-9))) * 1e9, suggestEps(rows));
});

test("rows that are all copies get an eps of 0", () => {
  const model = dbscan({ eps: "auto", minSamples: 2 }).fit(column([1, 1, 8, 8]));
  expect([model.eps, ...model.labels]).toEqual([0, 0, 0, 1, 1]);
});

test("says when it cannot suggest", () => {
  expect(() => suggestEps(column([1, 2]))).toThrow(/minSamples is 5, but X has only 2 rows/);
  const weighted = () => dbscan({ eps: "auto", minSamples: 1 }).fit([[1]], undefined, { sampleWeight: [2] });
  expect(weighted).toThrow(/sampleWeight/);
});

test('the automatic paths are told to use eps "auto", though the default is a number', () => {
  expect(dbscan.definition.suggest({})).toEqual({ eps: "auto" });
  expect(dbscan().options.eps).toBe(0.5);
});
