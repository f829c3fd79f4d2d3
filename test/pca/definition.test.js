import { incrementalPca, pca, toFrame, toSparse } from "orebody";
import { describe, expect, test } from "vitest";
import { surveyColumns } from "../../src/algorithms/pca/fast/centring.js";
import { moveOrigin } from "../../src/compute/linalg/origin.js";
import { gramOf } from "../../src/compute/linalg/shifted.js";
import { toDense } from "../../src/data/sparse.js";

const X = toFrame([
  [1, 0],
  [3, 4],
  [2, 2],
]);

describe.each([
  ["dense", X],
  ["sparse", toSparse(X)],
])("centring %s rows", (form, rows) => {
  test.each([
    [[2, 2], [2, 4, 4, 8], 10],
    [[0, 0], [14, 16, 16, 20], 34],
  ])("on %j gives that point's products", (point, products, total) => {
    const centred = surveyColumns("pca", rows, "exact").less(Float64Array.from(point));
    expect([...gramOf(centred).data]).toEqual(products);
    expect(centred.total).toBe(total);
  });

  test("outright moves zeros too", () => {
    const moved = moveOrigin(rows, Float64Array.of(0, 5));
    expect([...(form === "sparse" ? toDense(moved) : moved).data]).toEqual([1, -5, 3, -1, 2, -3]);
  });
});

describe.each([pca, incrementalPca].map(({ definition }) => definition))("$kind suggests", ({ suggest }) => {
  test.each([
    [{ isWide: false }, { nComponents: 0.95 }, 1],
    [{ isWide: true }, { nComponents: 10 }, 1],
    [{ isWide: true, rows: 6 }, { nComponents: 5 }, 1],
    [{ given: { nComponents: 3 } }, {}, 0],
  ])("for %j", (situation, settings, noteCount) => {
    const notes = [];
    expect(suggest({ rows: 500, given: {}, note: (note) => notes.push(note), ...situation })).toEqual(settings);
    expect(notes).toHaveLength(noteCount);
  });
});

test("incremental PCA stands in for batches alone", () => {
  expect(pca.definition.standIn({ inBatches: true })).toBe(incrementalPca.definition.name);
  expect(pca.definition.standIn({ inBatches: false })).toBeUndefined();
});
