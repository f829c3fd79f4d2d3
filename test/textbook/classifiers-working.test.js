// On seeded inputs, each figure follows from those before it, and the last ones are the model's.
import {
  adaBoost,
  autoPipeline,
  bernoulliNB,
  c45,
  cart,
  cartRegressor,
  categoricalNB,
  gaussianNB,
  id3,
  knn,
  linearSvm,
  loadModel,
  multinomialNB,
  naiveBayes,
  randomForest,
  svm,
} from "orebody";
import { formatSteps } from "orebody/report";
import { describe, expect, test } from "vitest";
import { classify, id3 as plainId3 } from "../../examples/from-scratch/id3.ts";
import { blobs, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";

const SEEDS = [1, 2, 3, 4, 5, 6];
const total = (values) => values.reduce((a, b) => a + b, 0);

function watched(learner, X, y, options) {
  const steps = [];
  const model = learner.fit(X, y, { ...options, onStep: (step) => steps.push(step) });
  expect(model.toJSON()).toEqual(learner.fit(X, y, options).toJSON());
  expect(formatSteps(steps)).not.toMatch(/NaN|undefined|e-1\d|-0\.000\b|\bgaps?\b/);
  return { model, steps, of: (kind) => steps.filter((step) => step.kind === kind) };
}

const records = ({ columns, rows }) =>
  rows.map((row) => Object.fromEntries(columns.map((name, at) => [name, row[at]])));

/** Two numbers and two categories, with missing values. */
function mixed(rows, seed) {
  const { X, y } = blobs({ rows, seed, spread: 1 });
  const { uniform } = generator(seed);
  const cells = ([a, b, c, d]) => [a, `b${Math.sign(Math.round(b))}`, Math.round(c), `d${Math.sign(d)}`];
  return {
    X: X.map((row) => cells(row).map((cell) => (uniform() < 0.1 ? null : cell))),
    y: y.map((code) => `c${code}`),
  };
}

describe.each(SEEDS)("seed %i", (seed) => {
  const { X, y } = mixed(30, seed);

  test.each([c45(), id3()])("$kind's gains follow from its branches", (learner) => {
    const { steps, model } = watched(learner, X, y);
    expect(steps.find(({ kind }) => kind === "split").table.rows.length).toBe(4);
    for (const [at, { kind, facts, table }] of steps.entries()) {
      if (kind !== "split") continue;
      for (const line of records(table).filter(({ gain }) => gain !== null)) {
        const branches = records(steps[at - 1].table).filter(
          ({ branch, entropy }) => branch.startsWith(line.split.slice(0, 2)) && entropy !== null,
        );
        const known = total(branches.map(({ rows }) => rows));
        const after = total(branches.map(({ rows, entropy }) => rows * entropy)) / known;
        const gain = (known / facts.rows) * ((line["their entropy"] ?? facts.entropy) - after);
        const net = gain - Math.log2(line.cuts ?? 1) / facts.rows;
        expectClose([line["entropy after"], line.gain, line["net gain"] ?? gain], [after, gain, net], 1e-9, 1);
      }
    }
    expect(
      steps
        .findLast(({ snapshot }) => snapshot)
        .snapshot.model()
        .predict(X),
    ).toEqual(model.predict(X));
  });

  test("id3 grows the from-scratch version's tree", () => {
    const { X: numbers, y: codes } = blobs({ rows: 120, cols: 5, spread: 1, seed });
    const rows = numbers.map((row) => row.map((value) => `v${Math.round(value)}`));
    const labels = codes.map(String);
    const plain = plainId3(rows.slice(0, 80).map((row, at) => ({ row, label: labels[at] })));
    const model = id3().fit(rows.slice(0, 80), labels.slice(0, 80));
    const seen = rows.filter((row) => row.every((value, at) => rows.slice(0, 80).some((other) => other[at] === value)));
    expect(model.predict(seen)).toEqual(seen.map((row) => classify(plain, row)));
  });

  test.each([
    cart(),
    cart({ maxFeatures: 2, seed }),
    cart({ maxLeafNodes: 4, classWeight: "balanced" }),
    cartRegressor(),
  ])("CART's gains follow from its branches, and its leaves are the model's %#", (learner) => {
    const targets = learner.task === "regression" ? y.map((label, row) => label.length * row) : y;
    const { steps, of, model } = watched(learner, X, targets);
    for (const [at, { kind, facts, table }] of steps.entries()) {
      if (kind !== "split") continue;
      const costs = records(steps[at - 1].table).map(({ rows, weight = rows, impurity }) => weight * impurity);
      const splits = table.rows.filter(([, after]) => after !== null);
      const afters = splits.map((_, line) => (costs[2 * line] + costs[2 * line + 1]) / (facts.weight ?? facts.rows));
      expectClose([splits.map(([, after]) => after), facts.gain], [afters, facts.impurity - afters[0]], 1e-9, 1);
      expect(table.rows.length).toBe(4);
    }
    const weights = (list) => list.toSorted((a, b) => a - b);
    expectClose(
      weights(of("leaf").map(({ facts }) => facts.weight ?? facts.rows)),
      weights(model.toRules().map(({ weight }) => weight)),
    );
  });

  test("AdaBoost's next weights are the next round's, and its alphas the model's", () => {
    const { of, model } = watched(adaBoost({ nEstimators: 5, learningRate: 0.7 }), X, y);
    const rounds = of("round").map(({ table, facts }) => ({ ...facts, lines: records(table) }));
    for (const [at, { lines, error, "new total": sum }] of rounds.entries()) {
      expectClose(total(lines.map((line) => (line[""] ? line.weight : 0))), error);
      const next = lines.map((line) => line["next weight"]);
      expectClose(
        next,
        lines.map((line) => line["× e^alpha if wrong"] / sum),
      );
      if (rounds[at + 1])
        expectClose(
          next,
          rounds[at + 1].lines.map(({ weight }) => weight),
        );
    }
    expect(rounds[0].lines.map(({ row }) => row)).toEqual(X.map((_, row) => row + 1));
    expectClose(
      rounds.map(({ alpha }) => alpha),
      model.estimatorWeights,
    );
  });

  test("the SVM's w and intercepts are the model's, far from the origin too", () => {
    const { X: near, y } = blobs({ rows: 24, seed });
    const far = near.map((row) => row.map((value) => value + 50));
    const { of, model } = watched(svm({ kernel: "linear" }), far, y);
    expectClose(
      of("solution").map(({ facts }) => facts.intercept),
      model.intercept,
    );
    const fromRows = of("solution").map(({ table }) =>
      far[0].map((_, at) => total(records(table).map((line) => line.coefficient * far[line["training row"] - 1][at]))),
    );
    expectClose(
      [fromRows, of("weights").map(({ table }) => table.rows.map(([, w]) => w))],
      [model.coef, model.coef],
      1e-6,
      1,
    );
  });

  test.each([
    naiveBayes({ ddof: 1, priorAlpha: 2 }),
    categoricalNB({ alpha: 0.5, priorAlpha: 1 }),
    multinomialNB({ priorAlpha: 1 }),
    bernoulliNB({ priorAlpha: 0.5 }),
  ])("the counts in $kind's explanation give its factors, and they its probabilities", (learner) => {
    const counts = blobs({ rows: 30, seed }).X.map((row) => row.map((value) => Math.abs(Math.round(value))));
    const rows = learner.kind === "naiveBayes" ? X : counts;
    const { model } = watched(learner, rows, y);
    const probabilities = model.predictProba(rows).data;
    for (const [row, { steps }] of model.explain(rows).entries()) {
      const factors = steps[1].table.rows.slice(0, -2);
      const products = [2, 4, 6].map((at) => factors.reduce((product, line) => product * line[at], 1));
      expectClose(
        products.map((product) => product / total(products)),
        probabilities.subarray(3 * row, 3 * row + 3),
      );
      for (const [, source, factor] of factors) {
        const [, absent, a, b, c, d, power = 1] =
          /^(1 − )?\(?\((.+)\+(.+)\)\/\((.+)\+([\d.]+)\)(?:\)\^(\d+))?$/.exec(source) ?? [];
        const share = (Number(a) + Number(b)) / (Number(c) + Number(d));
        if (a) expectClose(factor, absent ? 1 - share : share ** Number(power));
        else expect(source).toMatch(/^normal\(|^$/);
      }
    }
  });
});

test("a large CART shows the tree that is drawn, then the pruning, and says what it left out", () => {
  const { X, y } = blobs({ rows: 3000, spread: 1 });
  const { steps, of, model } = watched(cart({ ccpAlpha: 0.004 }), X, y);
  const shown = steps.filter(({ kind }) => kind === "split" || kind === "leaf");
  expect(shown.map(({ facts }) => facts.rows)).toEqual(model.nodes().map(({ weight }) => weight));
  const whole = watched(cart(), X, y);
  expect(of("left out")[0].title).toBe(`Not shown: ${whole.model.nLeaves - model.nLeaves} splits that pruning removed`);
  expect(steps.at(-1).table.rows.findLast((line) => line.at(-1) === "cut")[1]).toBe(model.nLeaves);
  expect(whole.of("left out")[0].title).toContain(`the ${whole.model.nLeaves - 1 - whole.of("split").length} splits`);
});

test("a large C4.5 accounts for every node that it grew", () => {
  const { X, y } = blobs({ rows: 1500, spread: 1 });
  const { steps, of, model } = watched(c45({ subtreeRaising: false }), X, y);
  const [pruned, small] = of("left out")[0]
    .title.match(/[\d,]+(?= node)/g)
    .map(Number);
  expect(of("split").length + of("leaf").length + small).toBe(model.nNodes);
  expect(pruned).toBeGreaterThan(0);
  expect(steps.at(-1).snapshot.model().toText()).toBe(model.toText());
});

test("the last snapshot of three classes marks the rows that matter to any machine", () => {
  const { X, y } = blobs({ rows: 60, spread: 1.5 });
  const marked = ({ steps }) =>
    [...steps.findLast(({ snapshot }) => snapshot).snapshot.values.entries()].flatMap(([row, value]) =>
      value > 0 ? [row] : [],
    );
  const pairs = watched(svm(), X, y);
  expect(marked(pairs)).toEqual([...pairs.model.support.toSorted()]);
  const rest = watched(linearSvm(), X, y);
  const scores = rest.model.decisionFunction(X).data;
  const hasSlack = (row) => [0, 1, 2].some((code) => (y[row] === code ? 1 : -1) * scores[3 * row + code] < 0.99);
  expect(marked(rest)).toEqual(expect.arrayContaining([...X.keys()].filter(hasSlack)));
});

test("a pipeline says how it scaled, so that a distance can be worked out from the input", () => {
  const { X, y } = blobs({ rows: 12 });
  const { of, model } = watched(autoPipeline(knn({ nNeighbors: 3 })), X, y);
  const [{ steps }] = model.explain([[1, 2, 3, 4]]);
  const scaling = records(steps.at(-1).table);
  const scaled = (row) => row.map((value, at) => (value - scaling[at].centre) / scaling[at].scale);
  expectClose(
    of("scaled rows")[0].table.rows.map((row) => row.slice(1)),
    X.map(scaled),
  );
  const lines = steps.find(({ kind }) => kind === "values").table.rows.slice(1);
  const distanceTo = ([row]) => Math.hypot(...scaled(X[row - 1]).map((value, at) => value - scaling[at].scaled));
  expect(lines.length).toBe(12);
  expectClose(
    [lines.map(([, distance]) => distance), steps[0].table.rows.map(([, distance]) => distance)],
    [lines.map(distanceTo), steps[0].table.rows.map(distanceTo)],
  );
});

test("a small forest lists the rows that each tree drew", () => {
  const { X, y } = blobs({ rows: 15 });
  const { of, model } = watched(randomForest({ nEstimators: 1, minSamplesSplit: 100 }), X, y);
  const draws = of("tree")[0]
    .facts.sample.split(" ")
    .map((entry) => entry.split("×").map(Number));
  const shares = [0, 1, 2].map(
    (code) => total(draws.map(([row, times = 1]) => (y[row - 1] === code ? times : 0))) / 15,
  );
  expectClose(model.predictProba([X[0]]), shares);
});

test("ddof gives the sample variance, in batches and after saving, and copes with a class of one row", () => {
  const [X, y] = [[[1], [2], [6], [9], [13], [20]], [..."aaabbc"]];
  const density = (mean, variance) => Math.exp(-((7 - mean) ** 2) / (2 * variance)) / Math.sqrt(variance);
  const joint = [3 * density(3, 7), 2 * density(11, 8), 0];
  const model = gaussianNB({ ddof: 1 }).fit(X.slice(0, 2), y.slice(0, 2)).partialFit(X.slice(2), y.slice(2));
  expectClose(
    loadModel(JSON.stringify(model)).predictProba([[7]]),
    joint.map((part) => part / total(joint)),
  );
});

test("id3 cuts midway, anywhere, and never prunes", () => {
  const X = Array.from({ length: 400 }, (_, row) => [2 * row]);
  const model = id3().fit(
    X,
    X.map(([x]) => x === 0 || x === 300),
  );
  expect(model.toRules().map(({ text }) => text)).toEqual([
    "if x0 ≤ 1 then true (1)",
    "if x0 in (1, 299] then false (149)",
    "if x0 in (299, 301] then true (1)",
    "if x0 > 301 then false (249)",
  ]);
});
