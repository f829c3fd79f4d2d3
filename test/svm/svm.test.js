import fc from "fast-check";
import { DataError, LimitError, linearSvm, loadModel, svm, toFrame, toRows, toSparse } from "orebody";
import { describe, expect, test } from "vitest";
import { linear, svm as plainSvm, rbf } from "../../examples/from-scratch/svm.ts";
import { blobs, column, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { mapCells, signsOf, thinned } from "./support.js";

const LINE = column([0, 1, 3, 4]);
const SIDES = [0, 0, 1, 1];
const sparse = (X) => toSparse(toFrame(X));
const FORMS = [
  ["dense", (X) => X],
  ["sparse", sparse],
];

test("scores are x - 2 on four points, in either order, with the margin between the inner two", () => {
  const reversed = svm({ kernel: "linear" }).fit(LINE.toReversed(), SIDES.toReversed());
  const model = svm({ kernel: "linear" }).fit(LINE, SIDES);
  for (const { coef, intercept, margins } of [model, reversed]) expectClose([coef, intercept, margins], [1, -2, 2]);
  expectClose(reversed.decisionFunction(LINE), [-2, -1, 1, 2]);
  expectClose([model.support, model.supportVectors, model.dualCoef, model.nSupport], [1, 2, 1, 3, -0.5, 0.5, 1, 1]);
});

describe.each(FORMS)("on %s rows", (_, form) => {
  test.each([
    [{ kernel: "linear" }, 1e8, [-2, -1, 1, 2]],
    [{ kernel: "linear" }, 1.7e12, [-2, -1, 1, 2]],
    [{ gamma: 0.5 }, 1e9, [-1, -1, 1, 1]],
  ])("%o is right with %d added", (options, offset, scores) => {
    const X = form(mapCells(LINE, (value) => value + offset));
    expectClose(svm(options).fit(X, SIDES).decisionFunction(X), scores, 1e-2);
  });

  test("RBF tells neighbours apart in two groups that are far from each other", () => {
    const X = form([...LINE, ...mapCells(LINE, (value) => value + 1e9)]);
    const model = svm({ gamma: 0.5 }).fit(X, [...SIDES, ...SIDES]);
    expectClose(model.decisionFunction(X), signsOf([...SIDES, ...SIDES]), 1e-2);
  });

  test.each([1e-30, 1e-9, 1e30])("is right on a scale of %d", (scale) => {
    const { X, y } = blobs({ classes: 2, spread: 1 });
    const scaled = form(mapCells(X, (value) => value * scale));
    const expectSame = (options, changes) => {
      const scores = svm({ ...options, ...changes })
        .fit(scaled, y)
        .decisionFunction(scaled);
      expectClose(scores, svm(options).fit(X, y).decisionFunction(X), 5e-3, 1);
    };
    expectSame({}, {});
    expectSame({ kernel: "poly" }, {});
    expectSame({ kernel: "linear" }, { C: scale ** -2 });
  });

  test("a model with no support vectors still predicts in bulk", () => {
    const { X } = blobs({ rows: 200 });
    const model = svm().fit(form(X), Array(200).fill("only"));
    expect(new Set(model.predict(form(X)))).toEqual(new Set(["only"]));
  });
});

test("a hopeless problem ends under the default limit, and says that it has not converged", () => {
  const model = svm({ kernel: "linear" }).fit(column([1e5, 2e5, 3e5, 4e5, 5e5, 6e5]), [0, 1, 0, 1, 0, 1]);
  expect([model.converged, model.nIter]).toEqual([false, 600_000]);
});

test.each([svm({ kernel: "linear", probability: true }), linearSvm({ C: 100, probability: true })])(
  "$kind never predicts a class of no weight, which keeps its column",
  (learner) => {
    const X = column([0, 1, 5, 6, 10, 11]);
    const model = loadModel(JSON.stringify(learner.fit(X, [..."aabbcc"], { sampleWeight: [0, 0, 1, 1, 1, 1] })));
    expect([model.classes, model.predict(X), model.decisionFunction(X).cols]).toEqual([[..."abc"], [..."bbbbcc"], 3]);
    expect(toRows(model.predictProba(X)).map(([first]) => first)).toEqual([0, 0, 0, 0, 0, 0]);
    for (const kept of [0, 1]) {
      const lone = learner.fit(LINE, SIDES, { sampleWeight: SIDES.map((side) => Number(side === kept)) });
      expect(lone.predict([[-100], [100]])).toEqual([kept, kept]);
      expect(toRows(lone.predictProba([[2]]))).toEqual([[1 - kept, kept]]);
      expect(Math.sign(lone.decisionFunction([[2]])[0])).toBe(2 * kept - 1);
    }
  },
);

test("scores equal those of the from-scratch version", () => {
  const shape = fc.record({
    rows: fc.integer({ min: 4, max: 50 }),
    cols: fc.integer({ min: 1, max: 5 }),
    seed: fc.nat(),
  });
  const property = fc.property(shape, fc.constantFrom(0.125, 1, 8), fc.boolean(), (size, C, curved) => {
    const { X, y } = blobs({ ...size, classes: 2, spread: 1 });
    const { score } = plainSvm(X, signsOf(y), curved ? rbf(0.4) : linear, C, 1e-8);
    const model = svm({ C, kernel: curved ? "rbf" : "linear", gamma: 0.4, tol: 1e-8 }).fit(X, y);
    expectClose(model.decisionFunction(X), X.map(score), 1e-5, 1);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

describe("on a problem large enough to shrink", () => {
  const { X: full, y } = blobs({ rows: 1201, cols: 6, classes: 2, spread: 0.8 });
  const X = thinned(full, 0.7);

  test.each([
    [{}, X],
    [{ C: 30 }, sparse(X)],
    [{ kernel: "linear", C: 3 }, X],
    [{ kernel: "poly" }, X],
    [{ shrinking: false }, X],
  ])("%o meets the optimality conditions on every row", (options, features) => {
    const model = svm(options).fit(features, y);
    const alphas = new Float64Array(X.length);
    for (const [at, row] of model.support.entries()) alphas[row] = Math.abs(model.dualCoef.data[at]);
    const margins = model.decisionFunction(features).map((score, row) => score * signsOf(y)[row]);
    const violations = margins.map((margin, row) => {
      return Math.max(alphas[row] > 0 ? margin - 1 : 0, alphas[row] < (options.C ?? 1) ? 1 - margin : 0);
    });
    expect(Math.max(...violations)).toBeLessThan(1.1e-3);
    expect(model.dualCoef.data.reduce((a, b) => a + b)).toBeCloseTo(0, 9);
  });

  test("the size of the cache changes nothing", () => {
    const saved = [1e-6, 0.05, 200].map((cacheSize) => JSON.stringify(svm({ C: 5, cacheSize }).fit(X, y)));
    expect(new Set(saved).size).toBe(1);
  });

  test("a callback may fit another SVM, and progress rises to 1", () => {
    const shares = [];
    const onProgress = (share) => shares.push(share) && svm().fit(LINE, SIDES);
    expect(JSON.stringify(svm({ C: 5 }).fit(X, y, { onProgress }))).toBe(JSON.stringify(svm({ C: 5 }).fit(X, y)));
    expect(shares).toEqual(shares.toSorted((a, b) => a - b));
    expect([new Set(shares).size > 2, shares.at(-1)]).toEqual([true, 1]);
  });
});

test("a callback between two machines may fit a larger SVM", () => {
  const [{ X, y }, other] = [blobs(), blobs({ rows: 2000, classes: 2, spread: 3 })];
  const onProgress = () => svm().fit(other.X, other.y);
  expect(JSON.stringify(svm().fit(X, y, { onProgress }))).toBe(JSON.stringify(svm().fit(X, y)));
});

test("sparse rows of a million columns are never made dense", () => {
  const [rows, cols] = [5000, 1_000_000];
  const y = Array.from({ length: rows }, (_, row) => row % 2);
  const indptr = Int32Array.from({ length: rows + 1 }, (_, row) => 2 * row);
  const indices = Int32Array.from(y.flatMap((label, row) => [label, 2 + row * 199]));
  const X = {
    rows,
    cols,
    indptr,
    indices,
    values: new Float64Array(2 * rows).fill(1).map((_, at) => (at % 2 ? 0.01 : 1)),
  };
  for (const learner of [svm({ tol: 0.01 }), svm({ kernel: "linear" }), linearSvm()]) {
    expect(learner.fit(X, y).predict(X)).toEqual(y);
  }
});

test("the user's kernel works like a built-in one", () => {
  const { X, y } = blobs();
  const model = svm({ kernel: rbf(0.2), tol: 1e-8 }).fit(X, y);
  expectClose(model.pairwiseScores(X), svm({ gamma: 0.2, tol: 1e-8 }).fit(X, y).pairwiseScores(X), 1e-6, 1);
  expect(() => svm({ kernel: () => Number.NaN }).fit(X, y)).toThrow(/kernel function returned NaN/);
  expect(() => svm({ kernel: linear }).fit(sparse(X), y)).toThrow(/needs dense features/);
});

test("a fit that starts inside another leaves it alone", () => {
  const { X, y } = blobs({ spread: 1 });
  const other = blobs({ rows: 40, cols: 7 });
  const fitOther = () => svm({ C: 3 }).fit(other.X, other.y);
  const expected = svm().fit(X, y).toJSON();
  expect(svm().fit(X, y, { onStep: fitOther }).toJSON()).toEqual(expected);
  expect(svm().fit(X, y, { onProgress: fitOther }).toJSON()).toEqual(expected);
});

test("class weights multiply sample weights", () => {
  const { X, y } = blobs({ spread: 1 });
  const byClass = svm({ gamma: 1, classWeight: { 1: 5 } }).fit(X, y);
  const byRow = svm({ gamma: 1 }).fit(X, y, { sampleWeight: y.map((label) => (label === 1 ? 5 : 1)) });
  expect(byClass.toJSON()).toEqual(byRow.toJSON());
});

describe.each(Object.entries({ svm, linearSvm }))("probabilities of %s", (_, make) => {
  test("must be asked for", () => {
    expect(() => make().fit(LINE, SIDES).predictProba(LINE)).toThrow(`${make().kind}({ probability: true })`);
  });

  test("are near the true ones for two Gaussians, and leave the scores alone", () => {
    const { normal } = generator(3);
    const y = Array.from({ length: 1500 }, (_, row) => row % 2);
    const X = column(signsOf(y).map((sign) => sign + normal()));
    const grid = [-1, -0.5, 0, 0.5, 1];
    const options = make === svm ? { kernel: "linear" } : {};
    const model = make({ ...options, probability: true }).fit(X, y);
    const truth = grid.map((x) => [1 / (1 + Math.exp(2 * x)), 1 / (1 + Math.exp(-2 * x))]);
    expectClose(model.predictProba(column(grid)), truth, 0.04, 1);
    expect(model.decisionFunction(X)).toEqual(make(options).fit(X, y).decisionFunction(X));
  });

  test("sum to 1 and favour the true class among four", () => {
    const { X, y } = blobs({ rows: 200, classes: 4, spread: 3 });
    const rows = toRows(make({ probability: true }).fit(X, y).predictProba(X));
    for (const row of rows) expect(row.reduce((a, b) => a + b)).toBeCloseTo(1, 12);
    expect(rows.reduce((sum, row, at) => sum + row[y[at]], 0) / 200).toBeGreaterThan(0.85);
  });

  test("are not made confident by copied rows", () => {
    const noise = blobs({ rows: 60, cols: 80, classes: 2, spread: 0 });
    const [X, y] = [noise.X, noise.y].map((rows) => [...rows, ...rows, ...rows]);
    const { data } = make({ C: 100, probability: true }).fit(X, y).predictProba(X);
    expect(Math.max(...data)).toBeLessThan(0.8); // Folds that part the copies give 0.99.
  });

  test("follow the rates in a few categories, whose repeats are not copies", () => {
    const X = Array.from({ length: 400 }, (_, row) => [row % 2]);
    const y = X.map(([side], row) => (row % 20 < 2 ? 1 - side : side));
    const { data } = make({ probability: true })
      .fit(X, y)
      .predictProba([[0], [1]]);
    expectClose(data, [0.9, 0.1, 0.1, 0.9], 0.02, 1);
  });

  test("are suggested for saving and for scores that need them, unless the user has said", () => {
    const suggested = (situation) => make.definition.suggest({ purpose: "score", given: {}, ...situation });
    expect([{ purpose: "save" }, { needsProbabilities: true }].map(suggested)).toEqual(
      Array(2).fill({ probability: true }),
    );
    expect([{}, { purpose: "search" }, { purpose: "save", given: { probability: false } }].map(suggested)).toEqual([
      {},
      {},
      {},
    ]);
  });

  test("never run against the scores, even on two rows", () => {
    const [[, low], [, high]] = toRows(
      make({ probability: true })
        .fit([[0], [4]], [0, 1])
        .predictProba([[0], [4]]),
    );
    expect(high).toBeGreaterThanOrEqual(low);
  });
});

test("memorised noise gets no confidence, since calibration uses held-out scores", () => {
  const { X, y } = blobs({ rows: 200, classes: 2, spread: 0 });
  const { data } = svm({ gamma: 3, C: 100, probability: true }).fit(X, y).predictProba(X);
  expect(Math.max(...data)).toBeLessThan(0.8); // Calibrating on training scores would give 0.99.
});

test("overflow, too many classes and bad options are errors that say what to do", () => {
  const huge = mapCells(LINE, (value) => value * 1e200);
  for (const learner of [svm(), svm({ kernel: "linear", gamma: 1 }), linearSvm(), linearSvm({ loss: "hinge" })]) {
    expect(() => learner.fit(huge, SIDES)).toThrow(/overflowed. Scale the features/);
  }
  expect(() => svm({ kernel: "poly" }).fit(LINE, SIDES).predict(huge)).toThrow(DataError);
  const many = [...Array(1001).keys()];
  expect(() => svm().fit(column(many), many)).toThrow(LimitError);
  expect(() => svm({ kernel: "gaussian" })).toThrow(/kernel must be one of "rbf", .* or a function/);
  expect(() => svm({ C: 0 })).toThrow(/C must be a number, above 0/);
  expect(() => svm({ gamma: -1 })).toThrow(/gamma must be/);
});
