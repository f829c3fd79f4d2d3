import { expect, test } from "vitest";
import { LinearRows } from "../../src/algorithms/linear/fast/rows.js";
import { toFrame } from "../../src/data/frame.js";
import { toSparse } from "../../src/data/sparse.js";
import { dot, examples, expectNear } from "../linear/support.js";

test.each([
  { rows: 1, cols: 1 },
  { rows: 4001, cols: 13 },
  { rows: 7, cols: 9001 },
  { rows: 1503, cols: 201, filled: 0.2 },
  { rows: 50, cols: 9, filled: 0 },
])("passes over $rows x $cols give the plain sums, before and after the rows come to stay", (shape) => {
  const { X, weights: curvatures } = examples(shape);
  const origin = shape.filled === undefined ? Float64Array.from(X[0], (value) => value + 1) : undefined;
  const plain = X.map((row) => [...row.map((value, at) => value - (origin?.[at] ?? 0)), 2]);
  const vector = Float64Array.from(plain[0], (_, at) => Math.sin(at));
  const scores = plain.map((row) => dot(row, vector));
  const sumOf = (term) =>
    plain[0].map((_, at) => plain.reduce((sum, x, row) => sum + curvatures[row] * term(x[at], row), 0));
  const [bent, squares] = [sumOf((x, row) => x * scores[row]), sumOf((x) => x * x)];

  const rows = new LinearRows(origin ? toFrame(X) : toSparse(toFrame(X)), 2, origin);
  const bender = rows.bender({ planes: 1, curvatures: Float64Array.from(curvatures) });
  const first = bender(vector);
  expectNear(first, bent, 1e-9);
  for (let pass = 0; pass < 40; pass++) {
    // This takes over the scratch memory, and squares what it puts there.
    if (pass % 13 === 0) expectNear(rows.squares(Float64Array.from(curvatures))[0], squares, 1e-9);
    expect(bender(vector).every((value, at) => value === first[at])).toBe(true);
  }
  const single = rows.singly();
  single.add(0, 3);
  expectNear([single.dot(X.length - 1)], [3 * dot(plain[0], plain.at(-1))], 1e-9);
});
