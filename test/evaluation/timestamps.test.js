import { findCopies } from "orebody";
import { expect, test } from "vitest";
import { generator } from "../support/data.js";

const stamped = (count, make) =>
  Array.from({ length: count }, (_, row) => ({ at: new Date(1.6e12 + 61_000 * row), ...make(row) }));
const { uniform, below } = generator(5);
const things = Array.from({ length: 100 }, () => ({ a: uniform(), b: uniform(), c: uniform() }));

test.each([30, 100])("%i rows that were loaded three times are copies", (count) => {
  const { groups } = findCopies(stamped(3 * count, (row) => things[row % count]));
  expect([...groups]).toEqual(Array.from({ length: 3 * count }, (_, row) => row % count));
});

test.each([
  ["nothing else", () => ({})],
  ["one coarse column", () => ({ degrees: below(300) / 10 })],
  ["two coarse columns", () => ({ degrees: below(60) / 2, sky: "abcd"[below(4)] })],
  ["a few shops", () => things[below(20)]],
])("a time series with %s has no copies", (_, make) => {
  expect(findCopies(stamped(600, make))).toBeUndefined();
});

test("exact copies in such a series are still found", () => {
  const series = stamped(200, () => ({ degrees: below(10), sky: "abcd"[below(4)] }));
  expect(findCopies([...series, ...series]).count).toBe(200);
});

const loads = (count) =>
  Array.from({ length: count }, (_, day) => things.map((thing) => ({ ...thing, on: new Date(864e5 * day) }))).flat();

test("rows that were loaded on four days are copies, and things that were followed for thirty are not", () => {
  expect(findCopies(loads(4)).count).toBe(300);
  expect(findCopies(loads(30))).toBeUndefined();
});
