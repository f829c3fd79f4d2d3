import { correlations, describeColumns, linearRegression, ridge, standardScaler, toSparse } from "orebody";
import { expect, test } from "vitest";

const y = [1, 2, 3, 6];
const faint = y.map((value, at) => [at % 2, value * 1e-170]);

test.each([1.7e308, 1e-170, 1])("describeColumns has the figures of values near %d", (unit) => {
  const [{ mean, median, std, min }] = describeColumns([-1, -0.5, 1, 0.75].map((value) => [value * unit]));
  for (const [figure, expected] of [
    [mean, 0.0625],
    [median, 0.125],
    [std, Math.sqrt(2.796875 / 3)],
    [min, -1],
  ])
    expect(figure / unit).toBeCloseTo(expected, 12);
});

test("a column whose squares vanish is refused, not taken for constant", () => {
  const fits = [
    () => standardScaler().fit(faint),
    () =>
      standardScaler()
        .fit([[0, 0]])
        .partialFit(faint),
    () => linearRegression().fit(faint, y),
    () => ridge({ fitIntercept: false }).fit(toSparse(faint), y),
  ];
  for (const fit of fits) expect(fit).toThrow(/differ by too little/);
});

test("columns that are constant, or merely small, still fit", () => {
  const X = y.map((value) => [0, 3e-170, value * 1e-140]);
  expect(standardScaler().fit(X).scale[2] / 1e-140).toBeCloseTo(Math.sqrt(3.5), 12);
  expect(linearRegression().fit(X, y).predict(X)[3]).toBeCloseTo(6, 9);
});

test.each([1.7e308, 1e-170])("correlations are right for values near %d", (unit) => {
  const { r } = correlations([1, -1, -0.5, 1].map((value) => [value * unit, -value]));
  expect(r[0][1]).toBeCloseTo(-1, 12);
});
