import * as orebody from "orebody";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";

const { autoPipeline, crossValidate, dateParts, knn, linearSvm, loadModel, pipeline, selectColumns, Table, toTable } =
  orebody;
const forest = orebody.randomForest({ nEstimators: 20 });
const score = (learner, X, y) => crossValidate(autoPipeline(learner), X, y, { cv: 3 }).mean;
const namesSeen = (model, X) => toTable(model.prepare(X)).names;
/** From Monday 6 March 2023. */
const every = (hours, count) =>
  Array.from({ length: count }, (_, at) => ({ at: new Date(Date.UTC(2023, 2, 6, at * hours)) }));

describe("dates", () => {
  test("gives each part in UTC, and gaps for a gap", () => {
    const model = dateParts().fit(every(7, 3000));
    const [known, gap] = toTable(model.transform([{ at: new Date("2032-02-29T23:30Z") }, { at: null }])).toRecords();
    expect(known).toMatchObject({ "at weekday": "Sun", "at month": "Feb", "at day": 29, "at hour": 23 });
    expect(Object.values(gap)).toEqual([null, null, null, null, null]);
  });

  test.each([
    ["a week of days", 24, 7, []],
    ["three days of hours", 1, 72, ["at hour"]],
    ["a year of days", 24, 365, ["at weekday", "at day"]],
    ["three years of Mondays", 168, 156, ["at month", "at day"]],
  ])("takes from %s only what comes round again", (_, hours, count, parts) => {
    const X = every(hours, count);
    expect(toTable(dateParts().fit(X).transform(X)).names).toEqual(["at", ...parts]);
  });

  test("refuses a column that is not dates", () => {
    expect(() => dateParts({ columns: ["n"] }).fit([{ n: 1 }])).toThrow(/"n" does not hold dates/);
  });

  const X = every(24, 280);
  const { normal } = generator(1);
  const trend = X.map((_, day) => day / 10 + normal());
  const weekly = trend.map((value, day) => value + (day % 7 === 4 ? 30 : 0));
  const tree = orebody.cartRegressor();

  test.each([orebody.randomForestRegressor({ nEstimators: 20 }), orebody.knnRegressor()])(
    "$kind finds Fridays",
    (learner) => {
      expect(score(learner, X, weekly)).toBeGreaterThan(0.9);
    },
  );

  test("autoPipeline adds no parts for a trend, for clustering, or to the user's own", () => {
    expect(namesSeen(autoPipeline(tree).fit(X, weekly), X)).toEqual(["at", "at weekday"]);
    expect(namesSeen(autoPipeline(tree).fit(X, trend), X)).toEqual(["at"]);
    expect(namesSeen(autoPipeline(orebody.kMeans()).fit(X, weekly), X)).toEqual(["at"]);
    const own = pipeline(dateParts({ parts: ["day"] }), tree);
    expect(namesSeen(autoPipeline(own).fit(X, weekly), X)).toEqual(["at", "at day"]);
  });

  test("a date that a step drops leaves no parts behind", () => {
    const rows = X.map((row, n) => ({ ...row, n }));
    const learner = autoPipeline(pipeline(selectColumns({ drop: ["at"] }), tree));
    expect(namesSeen(learner.fit(rows, weekly), rows)).toEqual(["n"]);
  });
});

describe("prose beside other columns", () => {
  const { normal, below, uniform } = generator(2);
  const words = (stem, count, among) => Array.from({ length: count }, () => stem + below(among)).join(" ");
  const rows = Array.from({ length: 600 }, () => ({ a: normal(), b: normal(), c: normal(), d: normal() }));
  const byNumbers = rows.map(({ a, b }) => a + b > 0);
  const byChance = rows.map(() => uniform() < 0.5);
  const withText = (textOf) =>
    Table.fromRecords(
      rows.map((row, at) => ({ ...row, note: textOf(at) })),
      { types: { note: "text" } },
    );
  const reviews = withText((row) => `${words("any", 4, 200)} ${words(byChance[row] ? "good" : "bad", 4, 15)}`);
  const addresses = withText(() => `${words("", 1, 300)} ${words("street", 2, 150)}`);
  const hints = withText((row) => `${words("any", 8, 400)} ${uniform() < (byNumbers[row] ? 0.3 : 0.05) ? "fine" : ""}`);

  describe.each([linearSvm(), orebody.svm(), knn(), forest, orebody.naiveBayes()])("$kind", (learner) => {
    test("reads the text where the numbers are noise", () => {
      expect(score(learner, reviews, byChance)).toBeGreaterThan(0.9);
    });

    test("keeps to the numbers where the text says little or nothing", () => {
      const without = score(learner, rows, byNumbers);
      for (const X of [addresses, hints]) expect(score(learner, X, byNumbers)).toBeGreaterThan(without - 0.03);
    });

    test("answers alike after saving", () => {
      for (const [X, y] of [
        [reviews, byChance],
        [hints, byNumbers],
      ]) {
        const model = autoPipeline(learner).fit(X, y);
        expect(loadModel(JSON.stringify(model)).predict(X)).toEqual(model.predict(X));
      }
    });
  });

  test("`text` forces words, and a step can drop them", () => {
    expect(namesSeen(autoPipeline(forest, { text: ["note"] }).fit(addresses, byNumbers), addresses)).toContain(
      "street1",
    );
    const dropping = autoPipeline(pipeline(selectColumns({ drop: ["note"] }), forest));
    expect(namesSeen(dropping.fit(reviews, byChance), rows)).toEqual(["a", "b", "c", "d"]);
  });

  test.each([[[]], [["note"]]])("a text without words does not fail the fit, with text: %j", (text) => {
    const X = withText((row) => (row % 2 ? "?! ..." : null));
    expect(namesSeen(autoPipeline(linearSvm(), { text }).fit(X, byNumbers), rows)).toEqual(["a", "b", "c", "d"]);
  });
});
