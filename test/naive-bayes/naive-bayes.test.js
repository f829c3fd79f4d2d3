import fc from "fast-check";
import {
  bernoulliNB,
  categoricalNB,
  gaussianNB,
  loadModel,
  multinomialNB,
  naiveBayes,
  toFrame,
  toSparse,
} from "orebody";
import { describe, expect, test } from "vitest";
import { naiveBayes as plainNaiveBayes } from "../../examples/from-scratch/naive-bayes.ts";
import { blobs, column } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";

const letters = (text) => [...text];

function mixedRows(seed) {
  const { X, y } = blobs({ rows: 60, spread: 1, seed });
  return { X: X.map(([a, b, c, d]) => [a, `b${Math.round(b)}`, c, `d${Math.sign(d)}`]), y: y.map(String) };
}

test("agrees with the from-scratch version on mixed rows", () => {
  const property = fc.property(fc.nat(1000), fc.constantFrom(0.5, 1, 2), (seed, alpha) => {
    const { X, y } = mixedRows(seed);
    const queries = mixedRows(seed + 1).X.slice(0, 10);
    const model = naiveBayes({ alpha }).fit(X, y);
    expectClose(model.predictProba(queries), queries.map(plainNaiveBayes(X, y, alpha)), 1e-5);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

describe("Gaussian", () => {
  test("copes with no variance within a class, or at all", () => {
    const model = gaussianNB().fit(
      [
        [1, 0],
        [1, 2],
        [3, 1],
        [3, 3],
      ],
      letters("aabb"),
    );
    expectClose(
      model.predictProba([
        [1, 2],
        [3, 0],
      ]),
      [1, 0, 0, 1],
    );
    const constant = gaussianNB().fit(column([5, 5, 5, 5]), letters("aaab"));
    expectClose(constant.predictProba([[5], [1e6]]), [0.75, 0.25, 0.75, 0.25]);
  });

  test("does not let a huge column drown a small one", () => {
    const model = gaussianNB().fit(
      [
        [0, 0],
        [2e9, 0.2],
        [0, 1],
        [2e9, 1.2],
      ],
      letters("aabb"),
    );
    expect(model.predictProba([[1e9, 0.1]]).data[0]).toBeGreaterThan(0.999);
  });

  test.each([
    [1e9, 1],
    [0, 1e-12],
  ])("is unchanged by an offset of %d and a scale of %d", (offset, scale) => {
    const { X, y } = blobs({ rows: 3000 });
    const moved = X.map((row) => row.map((value) => value * scale + offset));
    expectClose(gaussianNB().fit(moved, y).predictProba(moved), gaussianNB().fit(X, y).predictProba(X), 1e-5, 1);
  });

  test("skips gaps, in training and in prediction", () => {
    const model = gaussianNB().fit(
      [
        [0, null],
        [2, 1],
        [null, 3],
        [4, null],
        [6, null],
      ],
      letters("aaabb"),
    );
    // Both classes have variance 1 in the first column, with means 1 and 5; b takes the overall second column.
    expectClose(
      model.predictProba([
        [3, null],
        [null, 9],
        [null, null],
      ]),
      [0.6, 0.4, 0.6, 0.4, 0.6, 0.4],
    );
  });
});

describe("counts", () => {
  test("stay in range on long documents", () => {
    const model = multinomialNB().fit(
      [
        [3, 1],
        [1, 3],
      ],
      letters("ab"),
    );
    expectClose(model.predictProba([[5001, 5000]]), [2 / 3, 1 / 3]);
  });

  test("allow zero probabilities without smoothing, before and after saving", () => {
    const model = multinomialNB({ alpha: 0 }).fit(
      [
        [2, 0],
        [1, 1],
      ],
      letters("ab"),
    );
    for (const subject of [model, loadModel(JSON.stringify(model))]) {
      expectClose(
        subject.predictProba([
          [2, 0],
          [1, 1],
        ]),
        [0.8, 0.2, 0, 1],
      );
    }
  });

  test("cannot be negative", () => {
    const X = [
      [1, 0],
      [0, -2],
    ];
    for (const rows of [X, toSparse(toFrame(X))]) {
      expect(() => multinomialNB().fit(rows, letters("ab"))).toThrow(/"x1" at row index 1 is -2/);
    }
  });

  test("Bernoulli scores absences, and skips gaps", () => {
    const model = bernoulliNB().fit(
      [
        [1, 0],
        [1, null],
        [0, 1],
        [0, 1],
      ],
      letters("aabb"),
    );
    // P(present) is 3/4 and 1/3 for a, 1/4 and 3/4 for b.
    expectClose(
      model.predictProba([
        [1, 0],
        [0, null],
      ]),
      [8 / 9, 1 / 9, 1 / 4, 3 / 4],
    );
  });
});

test("an unseen category is skipped, and numbers can be categories", () => {
  const model = categoricalNB().fit([letters("pu"), letters("pu"), letters("qv")], letters("aab"));
  expectClose(model.predictProba([letters("ru")]), [9 / 11, 2 / 11]);
  const coded = categoricalNB().fit(
    [
      [10, 0],
      [10, 0],
      [20, 1],
    ],
    letters("aab"),
  );
  expectClose(coded.predictProba([[30, 0]]), [9 / 11, 2 / 11]);
});

test("text is modelled by its words, in Chinese too", () => {
  const model = naiveBayes().fit(
    ["Win money now!", "免费领取奖金", "See you at lunch", "明天一起吃饭"],
    ["spam", "spam", "ham", "ham"],
  );
  expect(model.predict(["money, money", "快来领取", "Lunch?", "我们明天见"])).toEqual(["spam", "spam", "ham", "ham"]);
});

test("batches give the model of all rows, though they bring new classes and categories", () => {
  const { X, y } = mixedRows(3);
  const order = y.map((_, row) => row).sort((a, b) => y[b] - y[a]);
  const batch = (start) => [X, y].map((items) => order.slice(start, start + 10).map((row) => items[row]));
  const model = [10, 20, 30, 40, 50].reduce(
    (so, start) => so.partialFit(...batch(start)),
    naiveBayes().partialFit(...batch(0)),
  );
  expect(model.classes).toEqual(["0", "1", "2"]);
  expectClose(loadModel(JSON.stringify(model)).predictProba(X), naiveBayes().fit(X, y).predictProba(X), 1e-9);
});

test("an explanation's evidence adds up to the prediction", () => {
  const model = categoricalNB().fit([letters("pu"), letters("pu"), letters("qv")], letters("aab"));
  const [{ prediction, steps }] = model.explain([letters("ru")]);
  const { rows } = steps[0].table;
  expect(prediction).toBe("a");
  expect(rows.map(([name]) => name)).toEqual(["prior", "x0 = (unseen)", "x1 = u", "sum", "probability"]);
  const shares = [2 / 3, 1 / 3, 1, 1, 3 / 4, 1 / 3, 1 / 2, 1 / 9];
  expectClose(
    rows.map((row) => row.slice(1)),
    [...shares.map(Math.log), 9 / 11, 2 / 11],
  );
});

test("a sparse row's explanation has the dense row's total", () => {
  const X = [
    [1, 0, 0],
    [1, 1, 0],
    [0, 0, 1],
    [0, 1, 1],
  ];
  const model = bernoulliNB().fit(X, letters("aabb"));
  const totals = (rows) => model.explain(rows).map(({ steps }) => steps[0].table.rows.at(-2).slice(1));
  expectClose(totals(toSparse(toFrame(X))), totals(X));
});

test("a saved model whose tallies do not suit its classes is refused", () => {
  const model = gaussianNB().fit(column([1, 2, 3, 4]), letters("aabb"));
  const changes = { classes: ["a"], classWeights: Float64Array.of(4) };
  expect(() => loadModel(resaved(model, changes))).toThrow(/tally does not suit/);
});

test("categoricalNB reads dates as quantities", () => {
  const days = [0, 1e9].map((time) => ({ day: new Date(time) }));
  expect(categoricalNB().fit(days, [0, 1]).predict(days)).toEqual([0, 1]);
});

test("the multinomial learner stands in for counts alone", () => {
  expect(naiveBayes.definition.standIn({ areCounts: true })).toBe(multinomialNB.definition.name);
  expect(naiveBayes.definition.standIn({ areCounts: false })).toBeUndefined();
});

describe("scoring counts", () => {
  const model = multinomialNB({ alpha: 0 }).fit(
    [
      [1, 1, 0],
      [1, 2, 1],
    ],
    ["a", "b"],
  );

  test("skips a gap and a stored zero, even of an item that a class never had", () => {
    const stored = { rows: 1, cols: 3, indptr: Int32Array.of(0, 2), indices: Int32Array.of(0, 2) };
    for (const X of [[[1, 0, 0]], [[1, Number.NaN, 0]], { ...stored, values: Float64Array.of(1, 0) }]) {
      expect(model.predictProba(X).data[0]).toBeCloseTo(2 / 3, 12);
    }
  });

  test.each([0, 1, 2, 3, 4, 5])("refuses a negative or infinite count in cell %i", (cell) => {
    const withCell = (value) => [0, 3].map((first) => [0, 1, 2].map((at) => (first + at === cell ? value : 1)));
    expect(() => model.predict(withCell(-1))).toThrow(/cannot be negative/);
    expect(() => model.predict(toSparse(toFrame(withCell(-1))))).toThrow(/cannot be negative/);
    expect(() => model.predict(withCell(Infinity))).toThrow(/is Infinity/);
  });
});
