import fc from "fast-check";
import { expect, test } from "vitest";
import { boxOf, CHEBYSHEV, MANHATTAN, SQUARED } from "../../src/compute/geometry/norms.js";
import {
  quantiseTile,
  rowOfHit,
  Screen,
  slotOfHit,
  tileWords,
  widestFirst,
} from "../../src/compute/neighbours/screen.js";
import { toFrame } from "../../src/data/frame.js";
import { indices } from "../../src/data/vector.js";
import { blobs } from "../support/data.js";

const PLAIN_KEYS = {
  [SQUARED]: (gaps) => gaps.reduce((sum, gap) => sum + gap * gap, 0),
  [MANHATTAN]: (gaps) => gaps.reduce((sum, gap) => sum + gap, 0),
  [CHEBYSHEV]: (gaps) => Math.max(...gaps),
};

/** Screens for each query's three nearest rows: by a reach that just takes them in, or else by their number. */
function screened(norm, rows, queries, isByCount) {
  const keys = queries.map((query) => rows.map((row) => PLAIN_KEYS[norm](row.map((x, at) => Math.abs(x - query[at])))));
  const reaches = keys.map((row) => row.toSorted((a, b) => a - b)[2]);
  const tile = new Int32Array(tileWords(rows[0].length, rows.length));
  const [points, all] = [toFrame(rows), indices(rows.length)];
  const screening = { norm, pairs: widestFirst(points) };
  expect(quantiseTile(screening, points, all, tile)).toEqual(boxOf(points, all));
  const screen = new Screen(
    screening,
    toFrame(queries),
    indices(queries.length),
    rows.length,
    isByCount ? 3 : undefined,
  );
  for (const [slot, reach] of reaches.entries()) screen.enter(slot, isByCount ? Infinity : reach);
  const passed = Array.from(screen.candidates(tile, 0, rows.length), (hit) => `${slotOfHit(hit)}:${rowOfHit(hit)}`);
  const near = keys.flatMap((row, slot) => row.flatMap((key, at) => (key <= reaches[slot] ? `${slot}:${at}` : [])));
  return { passed, near };
}

test("the screen never drops a row within reach, at any scale or offset, for queries inside or outside the tile", () => {
  const property = fc.property(
    fc.constantFrom(SQUARED, MANHATTAN, CHEBYSHEV),
    fc.record({ rows: fc.integer({ min: 3, max: 50 }), cols: fc.integer({ min: 1, max: 80 }), seed: fc.nat(999) }),
    fc.constantFrom(1e-170, 1e-9, 1, 1e120),
    fc.constantFrom(0, 1e15),
    fc.constantFrom(1, 3, 1e6),
    fc.boolean(),
    (norm, shape, scale, offset, stretch, isByCount) => {
      const place = (X, factor) => X.map((row) => row.map((value) => (value * factor + offset) * scale));
      const queries = place(blobs({ ...shape, rows: 11, seed: 1000 }).X, stretch);
      const { passed, near } = screened(norm, place(blobs(shape).X, 1), queries, isByCount);
      expect(near.filter((pair) => !passed.includes(pair))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});

test.each([SQUARED, MANHATTAN, CHEBYSHEV])("the screen passes few others under norm %i", (norm) => {
  const { X } = blobs({ rows: 330, cols: 33 });
  for (const isByCount of [false, true]) {
    const { passed, near } = screened(norm, X.slice(30), X.slice(0, 30), isByCount);
    expect(passed.length).toBeLessThan(near.length * 1.3);
  }
});
