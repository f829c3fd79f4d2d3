import {
  autoPipeline,
  calibrated,
  cart,
  coefficients,
  columnTransformer,
  linearRegression,
  linearSvm,
  logisticRegression,
  maxAbsScaler,
  minMaxScaler,
  pca,
  pipeline,
  ridge,
  selectKBest,
  standardScaler,
  targetEncoder,
  toRows,
  toSparse,
} from "orebody";
import { expect, test } from "vitest";
import { dot, examples, expectNear } from "./support.js";

const DAY = 86_400_000;
const { X, y, labels } = examples({ rows: 120, cols: 4 });
const numbers = X.map(([a, b, c, d]) => [2000 + 10 * a, b / 1000, 5 * c - 3, d]);
const people = numbers.map(([year, dose, c, d]) => ({
  year,
  town: c > -3 ? "north" : "south",
  dose,
  start: new Date(Math.round(19_000 + 100 * d) * DAY),
}));

test("an exact rule is read back in the columns' own units", () => {
  const rule = ({ year, town, dose, start }) =>
    7 + 2 * year - 300 * dose + (town === "north" ? 4 : -4) + (0.5 * start) / DAY;
  const { features, coef, intercept, oddsRatios } = coefficients(
    autoPipeline(linearRegression()).fit(people, people.map(rule)),
  );
  const found = Object.fromEntries(features.map((name, at) => [name, coef.data[at]]));
  const names = ["year", "dose", "town=north", "town=south", "start (days)"];
  expectNear([...names.map((name) => found[name]), ...intercept], [2, -300, 4, -4, 0.5, 7], 1e-6);
  expect(oddsRatios).toBeUndefined();
});

test.each([
  ["no step", []],
  ["two scalers", [minMaxScaler(), standardScaler()]],
  ["a selection", [standardScaler(), selectKBest({ k: 2 }), maxAbsScaler()]],
  [
    "weighted groups",
    [columnTransformer([{ columns: [2, 0], step: pipeline(minMaxScaler(), standardScaler()), weight: 3 }])],
  ],
])("they give the scores from the raw rows, after %s", (_, steps) => {
  for (const last of [linearSvm(), logisticRegression()]) {
    const model = pipeline(...steps, last).fit(numbers, labels(3));
    const { features, classes, coef, intercept } = coefficients(model);
    const scoresOf = (row) =>
      toRows(coef).map(
        (plane, at) =>
          intercept[at] +
          dot(
            plane,
            features.map((name) => row[name.slice(1)]),
          ),
      );
    expectNear(numbers.flatMap(scoresOf), model.decisionFunction(numbers).data, 1e-9);
    expect(classes).toEqual([0, 1, 2]);
  }
});

test("they give the predictions through date parts, target encoding, gaps, and words spelt as columns are", () => {
  const rows = Array.from({ length: 900 }, (_, at) => ({
    day: new Date((19_000 + at) * DAY),
    shop: `s${at % 150}`,
    size: at % 11 ? 1000 + ((at * 37) % 101) : null,
    note: `it was a very ${at % 4 ? "quiet" : "busy"} day in shop number ${at}`,
  }));
  const sales = rows.map(
    ({ day, size }, at) => 9 * (day.getUTCDay() === 6) + (at % 150) / 9 + (size ?? 1050) / 7 + at / 99 + 8 * !(at % 4),
  );
  const model = autoPipeline(ridge(), { text: ["note"] }).fit(rows, sales);
  const { features, coef } = coefficients(model);
  const of = (name) => coef.data[features.indexOf(name)];
  const [row] = rows.slice(1);
  const rise = (change) => model.predict([{ ...row, ...change }])[0] - model.predict([row])[0];
  expect(rise({ size: row.size + 1 })).toBeCloseTo(of("size"), 9);
  expect(rise({ day: new Date(+row.day + 7 * DAY) })).toBeCloseTo(7 * of("day (days)"), 9);
  const shops = rows.map(({ shop }) => [shop]);
  const [from, to] = targetEncoder({ targetType: "continuous" })
    .fit(shops, sales)
    .transform([["s1"], ["s76"]]).data;
  expect(rise({ shop: "s76" })).toBeCloseTo((to - from) * of("shop (mean target)"), 9);
});

test("an odds ratio is what one more unit does to the odds", () => {
  const model = autoPipeline(logisticRegression()).fit(people, labels(2));
  const { features, classes, oddsRatios } = coefficients(model);
  const [before, after] = toRows(model.predictProba([people[0], { ...people[0], year: people[0].year + 1 }]));
  expect(oddsRatios.data[features.indexOf("year")]).toBeCloseTo(after[1] / after[0] / (before[1] / before[0]), 9);
  expect(classes).toEqual([1]);
  expect(coefficients(calibrated(autoPipeline(logisticRegression())).fit(people, labels(2))).oddsRatios).toEqual(
    oddsRatios,
  );
});

test.each([2, 3])("a category's odds ratio compares it with its reference (%i classes)", (count) => {
  const model = autoPipeline(logisticRegression()).fit(people, labels(count));
  const { features, references, oddsRatios } = coefficients(model);
  const [north, south] = toRows(model.predictProba(["north", "south"].map((town) => ({ ...people[0], town }))));
  const at = features.indexOf("town=south");
  expect(references[at]).toBe("town=north");
  expect(toRows(oddsRatios).at(-1)[at]).toBeCloseTo(south.at(-1) / south[0] / (north.at(-1) / north[0]), 9);
});

test("very wide sparse rows list only the columns in use", () => {
  const narrow = toSparse(X.map((row) => row.map((value) => 9 * value)));
  const wide = { ...narrow, cols: 2e9, indices: narrow.indices.map((at) => at * 5e8) };
  const { features, coef } = coefficients(autoPipeline(linearRegression()).fit(wide, y));
  expect(features).toEqual(["x0", "x500000000", "x1000000000", "x1500000000"]);
  expectNear(coef.data, linearRegression().fit(narrow, y).coef.data, 1e-9);
});

test("columns that a step makes keep its units, and other models are refused", () => {
  const model = pipeline(standardScaler(), pca({ nComponents: 2 }), ridge()).fit(numbers, y);
  expect(coefficients(model)).toMatchObject({ features: ["pc1", "pc2"], coef: model.final.coef });
  expect(() => coefficients(cart().fit(X, labels(2)))).toThrow(/linear model/);
});
