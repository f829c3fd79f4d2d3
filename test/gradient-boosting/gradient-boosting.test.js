import fc from "fast-check";
import {
  autoPipeline,
  gradientBoosting,
  gradientBoostingRegressor,
  loadModel,
  logLoss,
  meanSquaredError,
} from "orebody";
import { describe, expect, test } from "vitest";
import { gradientBoosting as plainBoosting } from "../../examples/from-scratch/gradient-boosting.ts";
import { blobs, column, generator } from "../support/data.js";
import { expectClose, flat } from "../support/expect.js";
import { resaved } from "../support/saved.js";
import { onThreads } from "../support/threads.js";

const fixed = (maxIter, more) => ({ maxIter, earlyStopping: false, ...more });
const oneStump = (more) => fixed(1, { learningRate: 1, maxLeafNodes: 2, minSamplesLeaf: 1, ...more });
const range = (length, make = (at) => at) => Array.from({ length }, (_, at) => make(at));
const mean = (values) => values.reduce((a, b) => a + b) / values.length;

/** Numbers with gaps, a category, and a noisy target that depends on them all. */
function mixed(rows, seed = 1) {
  const { normal, uniform, below } = generator(seed);
  const X = range(rows, () => ({ a: normal(), b: uniform() < 0.2 ? null : normal(), c: `c${below(12)}`, d: below(5) }));
  const y = X.map(({ a, b, c, d }) => Math.sin(2 * a) + (b ?? 2) + (c.slice(1) % 3) + 0.2 * a * d + normal() / 2);
  return { X, y };
}

test.each([false, true])("agrees with the from-scratch version, with the log loss: %s", (isLogLoss) => {
  const property = fc.property(
    fc.nat(10_000),
    fc.constantFrom(0, 2),
    fc.integer({ min: 4, max: 9 }),
    (seed, l2, least) => {
      const { X, y: classes } = blobs({ rows: 70, cols: 3, classes: 2, spread: 0.5, seed });
      const y = isLogLoss ? classes : X.map((row, at) => row[0] * row[1] + classes[at]);
      const options = fixed(4, { maxDepth: 2, minSamplesLeaf: least, l2Regularization: l2, learningRate: 0.3 });
      const model = (isLogLoss ? gradientBoosting : gradientBoostingRegressor)(options).fit(X, y);
      const plain = plainBoosting(X, y, { rounds: 4, depth: 2, leastRows: least, rate: 0.3, l2, isLogLoss });
      expectClose(isLogLoss ? model.decisionFunction(X) : model.predict(X), X.map(plain));
    },
  );
  fc.assert(property, { seed: 1, numRuns: 15 });
});

describe("one stump, as by hand", () => {
  const X = column([1, 2, 3, 4, 5, 6]);
  const y = [1, 2, 6, 10, 11, 30];
  test.each([
    [{}, 6, 30],
    [{ loss: "absolute_error" }, 2, 11],
    [{ loss: "quantile", quantile: 0.4 }, 1, 10, { minSamplesLeaf: 2 }],
    [{ loss: "poisson" }, 10 * Math.exp(-0.4), 10 * Math.exp(2)],
    [{ l2Regularization: 1 }, 10 - 20 / 6, 20],
  ])("%j", (options, first, last, more) => {
    const predicted = gradientBoostingRegressor(oneStump({ ...options, ...more }))
      .fit(X, y)
      .predict(X);
    expectClose([predicted[0], predicted[5]], [first, last]);
  });

  test("three classes get a tree each", () => {
    const model = gradientBoosting(oneStump()).fit(X, [..."aabbcc"]);
    // With p = ⅓, a class's own two rows have G = −4/3 and H = 3/2 × 4/9, and the other four G = 4/3 and H = 3/2 × 8/9.
    expectClose(flat(model.decisionFunction([[1]]))[0] - Math.log(1 / 3), 2);
    expectClose(flat(model.decisionFunction([[6]]))[0] - Math.log(1 / 3), -1);
    expect([model.nIter, model.nTreesPerIteration]).toEqual([1, 3]);
  });

  test.each([
    ["with the low values", [0, 0, 9, 9, 0, 0]],
    ["with the high values", [0, 0, 9, 9, 9, 9]],
    ["by themselves", [0, 0, 0, 0, 9, 9]],
  ])("gaps go %s", (_, targets) => {
    for (const values of [[1, 2, 3, 4], [..."pprr"]]) {
      const rows = column([...values, null, null]);
      const model = gradientBoostingRegressor(oneStump()).fit(rows, targets);
      expectClose(loadModel(JSON.stringify(model)).predict(rows), targets);
    }
  });

  test("categories part into any subset, and an unseen one goes with the most rows", () => {
    const model = gradientBoostingRegressor(oneStump()).fit(column([..."abcde"]), [5, 0, 5, 0, 5]);
    expectClose(model.predict(column([..."abcdez"])), [5, 0, 5, 0, 5, 5]);
  });
});

test("the scores kept while fitting are those that the model gives, for training and held-out rows", () => {
  const { X, y } = mixed(3000);
  // There are too many categories for each to have a bin, and the rare ones stand out.
  const wide = X.map((row, at) => ({ ...row, many: at % 5 ? `m${at % 40}` : `rare${at % 2500}` }));
  for (let at = 0; at < y.length; at += 5) y[at] += 5;
  const steps = [];
  const model = gradientBoostingRegressor({ maxIter: 8 }).fit(wide, y, { onStep: (step) => steps.push(step) });
  const { facts } = steps.findLast(({ kind }) => kind === "round");
  expect(steps[0].facts).toMatchObject({ "training rows": 2700, "held-out rows": 300 });
  expectClose(
    meanSquaredError(y, model.predict(wide)) / 2,
    0.9 * facts["training loss"] + 0.1 * facts["held-out loss"],
  );
});

test("the kernel's search and the plain one find the same trees", () => {
  const { X, y } = mixed(1500);
  // The first split is on `side`, whose constraint bounds every node below it, which the kernel leaves alone.
  const rows = X.map((row, at) => ({ ...row, side: at % 2 }));
  const targets = y.map((value, at) => value + 100 * (at % 2));
  const fit = (more) => gradientBoostingRegressor(fixed(5, more)).fit(rows, targets).predict(rows);
  expectClose(fit({ monotonicCst: { side: 1 } }), fit());
});

test.each([3, 20])(
  "they agree on categories that are rare, missing or very many, with leaves of %i",
  (minSamplesLeaf) => {
    const { below, normal } = generator(5);
    const level = (count) => (below(20) === 0 ? null : `level ${below(1 + below(count))}`);
    const rows = range(3000, (at) => ({ side: at % 2, a: level(2), b: level(12), c: level(90), d: level(400) }));
    const effects = new Map(rows.flatMap(({ b, c, d }) => [b, c, d].map((name) => [name, normal()])));
    const y = rows.map(({ side, b, c, d }) => 100 * side + effects.get(b) + effects.get(c) * effects.get(d) + normal());
    const fit = (more) =>
      gradientBoostingRegressor(fixed(3, { minSamplesLeaf, ...more }))
        .fit(rows, y)
        .predict(rows);
    expectClose(fit({ monotonicCst: { side: 1 } }), fit());
  },
);

test("columns of few values, which share bytes in a long table, agree with the from-scratch version", () => {
  const { below, normal } = generator(4);
  const X = range(2000, () => [2, 7, 3, 5, 4].map(below));
  const y = X.map(([a, b, c, d, e]) => a * b + c * e - d + normal());
  const model = gradientBoostingRegressor(fixed(2, { maxDepth: 4, learningRate: 1 })).fit(X, y);
  const plain = plainBoosting(X, y, { rounds: 2, depth: 4, leastRows: 20, rate: 1, l2: 0, isLogLoss: false });
  expectClose(model.predict(X), X.map(plain));
});

test("a table too wide to keep every leaf's histogram gives the same tree", () => {
  const { X, y } = blobs({ rows: 400, cols: 2, classes: 2, spread: 0.3 });
  const wide = X.map((row) => range(1200, (at) => row[at % 2]));
  const fit = (rows) =>
    gradientBoostingRegressor(fixed(1, { minSamplesLeaf: 5 }))
      .fit(rows, y)
      .predict(rows);
  expectClose(fit(wide), fit(X));
});

test.each([
  { maxFeatures: 0.5 },
  { loss: "absolute_error", monotonicCst: { a: 1 } },
  { classes: 2 },
  { classes: 4 },
  { rows: 1500, earlyStopping: true },
  { rows: 1500, earlyStopping: true, classes: 3, maxIter: 12 },
])("is the same to the bit on any number of threads: %j", ({ classes, rows = 6000, ...options }) => {
  const { X, y } = mixed(rows);
  const learner = (classes ? gradientBoosting : gradientBoostingRegressor)({ maxIter: 3, ...options });
  const targets = classes ? y.map((value) => Math.floor(Math.abs(value)) % classes) : y;
  const sampleWeight = y.map((_, row) => (row % 7) / 3);
  const [one, three] = [1, 3].map((count) =>
    onThreads(count, () => JSON.stringify(learner.fit(X, targets, { sampleWeight }))),
  );
  expect(three.result === one.result).toBe(true);
  expect(three.workerChunks).toBeGreaterThan(0);
});

test.each([{}, { loss: "absolute_error" }, { loss: "quantile", quantile: 0.8 }, { loss: "poisson" }])(
  "monotonic constraints hold everywhere: %j",
  (loss) => {
    const { X, y } = mixed(600);
    const options = fixed(25, { ...loss, minSamplesLeaf: 3, learningRate: 0.4, monotonicCst: { a: 1, B: -1 } });
    const model = gradientBoostingRegressor(options).fit(X, y.map(Math.abs));
    for (const [name, sign] of [
      ["a", 1],
      ["b", -1],
    ]) {
      for (const row of X.slice(0, 20)) {
        const line = model.predict(range(60, (at) => ({ ...row, [name]: at / 10 - 3 })));
        expect(line.every((value, at) => at === 0 || sign * (value - line[at - 1]) >= 0)).toBe(true);
      }
    }
    expect(model.featureImportances[0]).toBeGreaterThan(0);
  },
);

test("columns in different groups do not interact", () => {
  const { X, y } = mixed(600);
  const interaction = (options) => {
    const corners = [-1, 1].flatMap((a) => [0, 4].map((d) => ({ ...X[0], a, d })));
    const [p, q, r, s] = gradientBoostingRegressor(fixed(40, options)).fit(X, y).predict(corners);
    return Math.abs(p - q - r + s);
  };
  expect(interaction({ interactionCst: [["a", "b"]] })).toBeLessThan(1e-9);
  expect(interaction()).toBeGreaterThan(0.2);
});

test("a quantile has its share of new targets below it", () => {
  const [train, fresh] = [mixed(3000), mixed(2000, 2)];
  const model = gradientBoostingRegressor({ loss: "quantile", quantile: 0.8, maxLeafNodes: 6 }).fit(train.X, train.y);
  expect(mean(Array.from(model.predict(fresh.X), (high, row) => +(fresh.y[row] <= high)))).toBeCloseTo(0.8, 1);
});

test.each([{}, { loss: "absolute_error" }, { loss: "poisson" }])(
  "the units of the targets and weights do not matter: %j",
  (loss) => {
    const { X, y } = mixed(300);
    const fit = (unit, weight) => {
      const targets = y.map((value) => Math.abs(value) * unit);
      const model = gradientBoostingRegressor({ maxIter: 15, ...loss }).fit(X, targets, {
        sampleWeight: y.map(() => weight),
      });
      return model.predict(X).map((value) => value / unit);
    };
    for (const scale of [2 ** -200, 2 ** -40, 2 ** 40])
      for (const scaled of [fit(scale, 1), fit(1, scale)]) expectClose(scaled, fit(1, 1), 1e-4);
  },
);

test("class weights move the probabilities", () => {
  const y = range(100, (row) => (row < 10 ? "rare" : "common"));
  const share = (options) =>
    gradientBoosting(fixed(3, options))
      .fit(column(y.map(() => 0)), y)
      .predictProba([[0]]).data[1];
  expectClose([share(), share({ classWeight: "balanced" }), share({ classWeight: { rare: 3 } })], [0.1, 0.5, 0.25]);
});

describe("early stopping", () => {
  test.each([300, 1200])("is not fooled by %i rows of noise that each come three times", (rows) => {
    const { X, y } = blobs({ rows, classes: 2, spread: 0 });
    const model = gradientBoosting().fit([...X, ...X, ...X], [...y, ...y, ...y]);
    const fresh = blobs({ rows: 1000, classes: 2, spread: 0, seed: 2 });
    expect(logLoss(fresh.y, model.predictProba(fresh.X))).toBeLessThan(0.71);
  });

  test("keeps the rounds up to the best, and a small table learns from all its rows", () => {
    const { X, y } = mixed(300);
    const model = gradientBoostingRegressor().fit(X, y);
    const scores = [...model.validationScore];
    expect([scores.indexOf(Math.max(...scores)), scores.length]).toEqual([model.nIter, model.nIter + 11]);
    expect(model.predict(X)).toEqual(gradientBoostingRegressor(fixed(model.nIter)).fit(X, y).predict(X));
  });
});

test("each stage is the model of that many rounds", () => {
  const { X, y } = blobs({ rows: 1100, spread: 1 });
  const fit = (rounds) => gradientBoosting(fixed(rounds)).fit(X, y);
  expect([...fit(3).stagedPredictProba(X)]).toEqual([1, 2, 3].map((rounds) => fit(rounds).predictProba(X)));
  expect([...fit(3).stagedPredict(X)].at(-1)).toEqual(fit(3).predict(X));
  expect(fit(3).stagedScore(X, y)).toHaveLength(3);
});

test("importances are shares of the gain", () => {
  const X = range(40, (row) => [row & 1, (row >> 1) & 1, 7]);
  const model = gradientBoostingRegressor(fixed(1)).fit(
    X,
    X.map(([a, b]) => 2 * a + b),
  );
  expectClose(model.featureImportances, [0.8, 0.2, 0]);
});

test("the working's and the explanation's figures follow from each other", () => {
  const { X, y } = mixed(200);
  const steps = [];
  const model = gradientBoostingRegressor(fixed(30, { l2Regularization: 2 })).fit(X, y, {
    onStep: (step) => steps.push(step),
  });
  expectClose(steps[1].table.rows[0], [1, y[0], mean(y), mean(y) - y[0], 1]);
  for (const [, , G, H, adds] of steps.find(({ kind }) => kind === "leaves").table.rows)
    expectClose(adds, (-0.1 * G) / (H + 2));
  const [
    {
      prediction,
      steps: [{ facts }],
    },
  ] = model.explain([X[0]]);
  expectClose([facts.total, facts.start + facts["trees shown"] + facts["other trees"]], [prediction, prediction]);
});

test.each([
  [{ monotonicCst: { e: 1 } }, /names "e", but the columns are/],
  [{ monotonicCst: { c: 1 } }, /categories have no order/],
  [{ monotonicCst: [1] }, /has 1 values, but X has 4/],
  [{ loss: "quantile" }, /a quantile needs both/],
  [{ quantile: 0.9 }, /a quantile needs both/],
  [{ loss: "poisson" }, /takes none below 0/],
  [{}, /Scale them to a spread/, 1e200],
  [{}, /Scale them to a spread/, 1e-170],
])("refuses %j", (options, message, unit = 1) => {
  const { X, y } = mixed(60);
  expect(() =>
    gradientBoostingRegressor(options).fit(
      X,
      y.map((value) => value * unit),
    ),
  ).toThrow(message);
});

test("refuses monotonic constraints on three classes", () => {
  const { X, y } = blobs();
  expect(() => gradientBoosting({ monotonicCst: { x0: 1 } }).fit(X, y)).toThrow(/not 3 classes/);
});

test("refuses a saved state whose parts do not fit", () => {
  const { X, y } = blobs();
  const model = gradientBoosting(fixed(2)).fit(X, y);
  const { trees } = model.state;
  for (const change of [
    { baseline: Float64Array.of(0) },
    { classes: [0, 1, 2, 3], baseline: new Float64Array(4) },
    { trees: { ...trees, nodes: trees.nodes.slice(1) } },
    { trees: { ...trees, leafValues: trees.leafValues.map(() => 1e308) } },
  ]) {
    expect(() => loadModel(resaved(model, change))).toThrow(/do not fit/);
  }
});

test("a constraint through a pipeline is on the column, and not on a word that is spelt the same", () => {
  const X = range(200, (at) => ({
    price: at % 50,
    note: `we thought the ${at % 2 ? "price" : "view"} was good on day ${at}`,
  }));
  const y = X.map(({ price }, at) => price + 30 * (at % 2));
  const learner = gradientBoostingRegressor(fixed(10, { monotonicCst: { price: -1 } }));
  const model = loadModel(JSON.stringify(autoPipeline(learner, { text: ["note"] }).fit(X, y)));
  const [cheap, dear] = model.predict([0, 49].map((price) => ({ ...X[0], price })));
  expect(dear).toBeLessThanOrEqual(cheap);
});
