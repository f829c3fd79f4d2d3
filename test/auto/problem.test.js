import { assess, cart, chooseFeatures, compareLearners, gridSearch, OptionError, poseProblem, Table } from "orebody";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";

const rowsOf = (count, make, seed = 1) => {
  const random = generator(seed);
  return Array.from({ length: count }, (_, row) => make(row, random));
};
const leftOut = (records, options) => poseProblem(records, options).leftOut.map(({ name }) => name);
const day = (offset) => new Date(Date.UTC(2023, 0, 1 + offset));

describe("a column that rises at every row", () => {
  const rising = (count, widest, make) => {
    let value = 1000;
    return rowsOf(count, (row, random) => {
      value += 1 + random.below(widest);
      return { noise: random.uniform(), ...make(value, row, random) };
    });
  };

  test("is a measurement if the target follows it, whatever it is called", () => {
    const flats = rising(80, 90, (m2, _, { uniform }) => ({ m2, rent: m2 / 4 + 100 * uniform() }));
    const problem = poseProblem(flats);
    expect(problem.leftOut).toEqual([]);
    expect(assess(problem, problem.learner()).mean).toBeGreaterThan(0.9);
    expect(chooseFeatures(Table.fromRecords(flats)).leftOut).toEqual([]);
  });

  test.each([
    ["it says nothing", rising(80, 90, (n, _, { below }) => ({ n, y: "ab"[below(2)] }))],
    ["the file is sorted by class", rising(90, 90, (n, row) => ({ n, y: "cab"[Math.floor(row / 30)] }))],
    ["the file is sorted by amount", rising(80, 90, (n, row) => ({ n, y: row ** 2 / 7 }))],
    ["its holes are too few", rising(900, 4, (n, row, { uniform }) => ({ n, y: row / 90 + uniform() }))],
  ])("is an id with holes if %s", (_, records) => {
    expect(leftOut(records)).toEqual(["n"]);
  });

  test("is an id if it is called one", () => {
    expect(leftOut(rising(80, 90, (id, _, { uniform }) => ({ id, y: id / 4 + 100 * uniform() })))).toEqual(["id"]);
  });
});

test("prose is read beside other columns, and people's names are not", () => {
  const reviews = rowsOf(200, (row, { below, uniform }) => {
    const liked = below(2) === 1;
    const review = `the ${["soup", "fish", "bread"][below(3)]} on day ${row} was ${liked ? "lovely" : "awful"}`;
    return {
      guest: `Ann Marie Smith${"abcdefghij"[row % 10]}${"klmnopqrstuvwxyzabcd"[Math.floor(row / 10)]}`,
      review,
      bill: uniform(),
      liked,
    };
  });
  const problem = poseProblem(reviews);
  expect(problem.X.names).toEqual(["review", "bill"]);
  expect(assess(problem, problem.learner("linear-svm")).mean).toBeGreaterThan(0.95);
});

describe("the target under another name", () => {
  const churn = (count, more) =>
    rowsOf(count, (row, { uniform }) => ({
      ...more?.(uniform),
      code: ["S", "L"][row % 2],
      left: ["stays", "leaves"][row % 2],
    }));
  const beside = (uniform) => ({ spend: uniform() });

  test("is left out, unless it is kept", () => {
    const problem = poseProblem(churn(100, beside));
    expect([problem.X.names, problem.leaks.map(({ kind }) => kind)]).toEqual([["spend"], ["recoding"]]);
    expect(assess(problem, problem.learner()).mean).toBeLessThan(0.7);
    expect(leftOut(churn(100, beside), { keep: ["code"] })).toEqual([]);
  });

  test("stays in a textbook's table, and where it is all that there is", () => {
    expect([leftOut(churn(16, beside)), leftOut(churn(100))]).toEqual([[], []]);
  });

  test("is not an honest column that merely predicts well, which is named", () => {
    const problem = poseProblem(
      rowsOf(300, (_, { uniform }) => [uniform(), uniform()]).map(([a, b]) => ({ a, b, y: a > 0.5 })),
    );
    expect(problem.leftOut).toEqual([]);
    expect(problem.notes.flatMap(({ remedies }) => remedies)).toContainEqual({ option: "ignore", value: ["a"] });
  });
});

describe("time order", () => {
  const sales = rowsOf(150, (row, { uniform }) => ({ sold: day(row), x: uniform(), sales: row + uniform() }));
  const shuffled = sales.map((_, row) => sales[(row * 67) % 150]);
  const score = (records, options) => {
    const problem = poseProblem(records, { timeOrdered: true, ...options });
    return assess(problem, problem.learner("cart", { maxDepth: 6 })).mean;
  };

  test("comes from the date, however the rows are sorted, and even if it is no feature", () => {
    expect(score(sales)).toBeLessThan(0);
    expect([score(shuffled), score(sales.toReversed())]).toEqual([score(sales), score(sales)]);
    expect(score(shuffled, { ignore: ["sold"] })).toBe(score(sales, { ignore: ["sold"] }));
    expect(score(shuffled, { time: false })).toBeGreaterThan(0.9);
  });

  test("is asked for among several dates, unless they agree with the rows", () => {
    const withBirth = (records) => records.map((record, row) => ({ born: day(-((row * 37) % 150)), ...record }));
    expect(() => score(withBirth(shuffled))).toThrow(/Which column.*"born", "sold"/);
    expect(poseProblem(withBirth(shuffled), { time: "Sold" }).y).toEqual(poseProblem(sales).y);
    const paid = sales.map((record, row) => ({ paid: day(row + 3), ...record }));
    expect([...poseProblem(paid, { timeOrdered: true }).rows]).toEqual(paid.map((_, row) => row));
  });

  test("is asked for if a year is out of order, and a row with no date is left out", () => {
    const years = shuffled.map(({ sold, ...rest }) => ({ year: 1990 + (sold.getUTCDate() % 9), ...rest }));
    expect(() => score(years)).toThrow(OptionError);
    expect(poseProblem(sales.with(4, { ...sales[4], sold: null }), { timeOrdered: true }).rows).not.toContain(4);
  });
});

describe("a rare class", () => {
  const payments = rowsOf(1000, (row, { uniform }) => {
    const isFraud = row % 50 === 0;
    return { amount: uniform() + (isFraud && row % 100 === 0 ? 5 : 0), status: isFraud ? "fraud" : "ok" };
  });

  test("has its precision and recall beside the score and the baseline's", () => {
    const problem = poseProblem(payments);
    const { mean, baseline, pooled } = assess(problem, cart({ maxDepth: 1 }));
    expect([problem.posLabel, mean, baseline.mean]).toEqual(["fraud", expect.closeTo(0.99), expect.closeTo(0.98)]);
    expect(pooled.classes[0]).toMatchObject({ label: "fraud", precision: 1, recall: 0.5, support: 20 });
  });

  test("makes balanced accuracy choose among learners, unless a score is given or the classes are even", () => {
    const problem = poseProblem(payments);
    const { scoring, results } = compareLearners(
      problem.contenders(["cart"]),
      problem.X,
      problem.y,
      problem.selection(),
    );
    expect([scoring, results.at(-1).name, results.at(-1).mean]).toEqual(["balanced_accuracy", "baseline", 0.5]);
    expect(poseProblem(payments, { scoring: "accuracy" }).selection().scoring).toBe("accuracy");
    const even = poseProblem(payments.map(({ amount }, row) => ({ amount, y: "ab"[row % 2] })));
    const { learner, grid } = even.search("cart", { minSamplesLeaf: 50 });
    expect(gridSearch(learner, grid, even.X, even.y, even.selection()).scoring).toBe("accuracy");
  });
});

test("notes and errors carry their remedies as data, worded as options", () => {
  const grades = rowsOf(40, (row, { uniform }) => ({ x: uniform(), grade: row % 5 }));
  const [note] = poseProblem(grades).notes;
  expect(note.remedies).toEqual([{ option: "target" }, { option: "task", value: "regression" }]);
  expect(note.text).toMatch(/add task: "regression"\.$/);
  expect(poseProblem(grades, { [note.remedies[1].option]: note.remedies[1].value }).task).toBe("regression");
  expect(() => poseProblem(grades, { task: "regression" }).learner("c45")).toThrow(
    expect.objectContaining({ remedies: [{ option: "task", value: "classification" }] }),
  );
});

test("classes that differ only in case are pointed out", () => {
  const records = ["Yes", "yes", "no"].flatMap((paid) => [1, 2, 3].map((x) => ({ x, paid })));
  expect(poseProblem(records).notes.join()).toContain('"Yes" and "yes" are two classes');
});
