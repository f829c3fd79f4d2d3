import { expect } from "vitest";

/** A Matrix, nested arrays, a typed array or a scalar, as one flat array. */
export function flat(value) {
  if (value === null || typeof value !== "object") return [value];
  return Array.from(value.data ?? value).flatMap(flat);
}

/** Each value is within `tolerance`, relative to the expected one or to `floor` if that is larger. */
export function expectClose(actual, expected, tolerance = 1e-6, floor = 1e-6) {
  const [got, wanted] = [flat(actual), flat(expected)];
  expect(got.length).toBe(wanted.length);
  const isClose = (value, at) =>
    Object.is(got[at], value) || Math.abs(got[at] - value) <= tolerance * Math.max(Math.abs(value), floor);
  const at = wanted.findIndex((value, position) => !isClose(value, position));
  expect(at, `value ${at} is ${got[at]}, expected ${wanted[at]}`).toBe(-1);
}

/** A line that holds "…" has been shortened there, or varies from run to run. */
export function expectPrinted(output, shown) {
  for (const piece of shown.split(/\n|…/)) expect(output).toContain(piece.trim());
}
