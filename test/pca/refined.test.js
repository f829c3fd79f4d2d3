import { pca } from "orebody";
import { expect, test } from "vitest";
import { roughScatter, scatter } from "../../src/compute/linalg/scatter.js";
import { generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { onThreads } from "../support/threads.js";
import { expectOrthonormal } from "./support.js";

function table(rows, cols, cell) {
  const random = generator(1);
  const centres = Float64Array.from({ length: 9 * cols }, random.normal);
  const at = (_, at) =>
    cell({ row: Math.floor(at / cols), column: at % cols, centre: centres[at % centres.length], ...random });
  return { rows, cols, data: Float64Array.from({ length: rows * cols }, at) };
}

const blob = ({ centre, normal }) => centre + normal();
const CLEAR = {
  blobs: blob,
  "no structure": ({ normal }) => normal(),
  "far from the origin": (cell) => 1e9 + blob(cell),
  "falling scales": (cell) => blob(cell) * 0.7 ** cell.column,
  flags: ({ centre, uniform }) => Number(uniform() < (centre > 1 ? 0.3 : 0.02)),
  "a wild row": (cell) => blob(cell) * (cell.row === 77 ? 100 : 1),
  "tiny and constant columns": (cell) => 1e-100 * (cell.column % 9 ? blob(cell) : 3),
};
const UNCLEAR = {
  "too low a rank": ({ row, column }) => (row % 3) * column,
  "a column that drowns the others": (cell) => blob(cell) * (cell.column === 5 ? 1e7 : 1),
  "a repeated value": ({ row, column }) => Number(row % 8 === column),
};

test.each([1, 2, 3, 4, 5, 7, 8, 9, 13, 30])(
  "a rough scatter of %i columns has four digits, and an exact diagonal",
  (cols) => {
    for (const rows of [1, 2, 129, 20_001]) {
      const points = table(rows, cols, (cell) => (cell.column === 2 ? 1 : blob(cell) * 10 ** cell.column));
      const centre = new Float64Array(cols).fill(1);
      const [rough, exact] = [roughScatter, scatter].map((find) => find(points, { centre }));
      const lengthOf = (column) => Math.sqrt(exact.products.data[column * (cols + 1)]);
      expectClose(rough.sums, exact.sums, 1e-9, 1);
      for (const [at, product] of rough.products.data.entries()) {
        const [i, j] = [Math.floor(at / cols), at % cols];
        const allowed = (i === j ? 1e-12 : 1e-4) * lengthOf(i) * lengthOf(j);
        expect(Math.abs(product - exact.products.data[at])).toBeLessThanOrEqual(allowed);
      }
    }
  },
);

const fitBoth = (X) => ["auto", "full"].map((svdSolver) => pca({ nComponents: 4, svdSolver }).fit(X));

test.each(Object.keys(CLEAR))("a few components of many columns, refined, are the full solver's: %s", (name) => {
  const [refined, full] = fitBoth(table(1201, 261, CLEAR[name]));
  expect([refined.solver, full.solver]).toEqual(["lanczos", "covariance"]);
  expectClose(refined.explainedVariance, full.explainedVariance, 1e-12, 0);
  expectClose(refined.components, full.components, 1e-8, 1);
  expectOrthonormal(refined.components);
});

test.each(Object.keys(UNCLEAR))("the exact matrix takes over for %s", (name) => {
  const [found, full] = fitBoth(table(1200, 261, UNCLEAR[name]));
  expect(found.solver).not.toBe("lanczos");
  expectClose(found.explainedVariance, full.explainedVariance, 1e-10, 0);
});

test("refining gives the same bits on any number of threads, and names a bad cell", () => {
  const X = table(2501, 261, blob);
  const runs = [1, 3].map((threads) => onThreads(threads, () => JSON.stringify(pca({ nComponents: 3 }).fit(X))));
  expect(runs[1].result).toBe(runs[0].result);
  X.data[1000 * 261 + 7] = Number.NaN;
  expect(() => pca({ nComponents: 3 }).fit(X)).toThrow(/1000.*missing/);
});
