import * as orebody from "orebody";
import { expect, test } from "vitest";

const { cart, columnTransformer, oneHotEncoder, pipeline, selectColumns, standardScaler, Table, toRows } = orebody;
const rows = Array.from({ length: 60 }, (_, at) => ({
  store: 1 + (at % 3),
  town: at % 2 ? "Ayr" : "Bath",
  none: null,
}));
const y = rows.map(({ store }) => store === 2);
const on = (columns, step) => columnTransformer([{ columns, step }], { remainder: "drop" });

test.each([
  ["store", oneHotEncoder(), "category"],
  ["store", orebody.targetEncoder(), "category"],
  ["store", orebody.ordinalEncoder(), "category"],
  ["town", standardScaler(), "number"],
  ["town", orebody.kBinsDiscretizer(), "number"],
])("%s, named for a step that cannot change it, is an error", (name, step, type) => {
  const message = new RegExp(`Column "${name}".*${step.kind}.*types: { "${name}": "${type}" }`);
  expect(() => on(type === "category" ? ["store", "town"] : [name], step).fit(rows, y)).toThrow(message);
  expect(() => on([name], pipeline(orebody.simpleImputer(), step)).fit(rows, y)).toThrow(message);
  expect(() => pipeline(on([name], pipeline(step)), cart()).fit(rows, y)).toThrow(message);
});

test("declared codes are encoded", () => {
  const model = on(["store"], oneHotEncoder()).fit(Table.fromRecords(rows, { types: { store: "category" } }));
  expect(toRows(model.transform([{ store: 2 }]))).toEqual([[0, 1, 0]]);
});

test.each([
  [["store", "town"], pipeline(standardScaler(), oneHotEncoder()), 3],
  [["store"], pipeline(orebody.kBinsDiscretizer({ nBins: 2, strategy: "uniform" }), oneHotEncoder()), 2],
  [["store", "town"], orebody.simpleImputer(), 2],
  [["store", "town"], standardScaler(), 2],
  [["town", "none"], oneHotEncoder(), 3],
])("%j may have a step that applies in part, or has nothing to do", (columns, step, width) => {
  expect(on(columns, step).fit(rows).transform(rows).cols).toBe(width);
});

test.each([
  selectColumns({ drop: ["id", "extra"] }),
  selectColumns({ drop: [0, 1] }),
  selectColumns({ keep: ["store"] }),
  on(["store"], standardScaler()),
])("a first $kind does not read the columns that it drops", (step) => {
  const wide = rows.map((row, at) => ({ id: String(1000 + at), extra: { at }, ...row }));
  const model = pipeline(step, cart()).fit(wide, y);
  expect(model.predict(wide)).toEqual(y);
  expect(model.check([{ ...rows[0], store: 90 }])).toMatchObject([{ column: "store", kind: "outOfRange" }]);
  expect(() => pipeline(selectColumns({ drop: ["extra"] }), cart()).fit(wide, y)).toThrow(/"id".*leave it out/);
});

test("a missing text gets the same answer alone as in a batch", () => {
  const learner = pipeline(orebody.tfidfVectorizer(), orebody.logisticRegression());
  const model = learner.fit(["hi there", "hi you", "buy now"], ["ham", "ham", "spam"]);
  const [expected] = toRows(model.predictProba([null, "hi"]));
  for (const gap of [null, undefined, ""]) {
    expect(toRows(model.predictProba([gap]))).toEqual([expected]);
    expect(model.check([gap])).toMatchObject([{ kind: "missing" }]);
    expect(model.explain([gap])).toHaveLength(1);
  }
  expect(() => cart().fit(rows, y).predict([null])).toThrow(/X must be an array of rows/);
});
