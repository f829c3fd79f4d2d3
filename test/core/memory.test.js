import { execFileSync } from "node:child_process";
import {
  associationRules,
  fpGrowth,
  gaussianMixture,
  gaussianNB,
  kMeans,
  LimitError,
  matrix,
  miniBatchKMeans,
  multinomialNB,
  pca,
  randomForest,
  rowOf,
  svm,
  toDense,
  toSparse,
} from "orebody";
import { describe, expect, test } from "vitest";
import { supportedCovariance } from "../../src/algorithms/em/covariance-size.js";
import { asLimitError } from "../../src/data/exhaustion.js";
import { blobs } from "../support/data.js";
import { onThreads } from "../support/threads.js";

/** What a program prints, in a process of its own. */
function outputOf(program) {
  const source = `import * as orebody from "orebody"; ${program}`;
  return execFileSync(process.execPath, ["--input-type=module", "--eval", source], { encoding: "utf8" }).trim();
}

describe("an SVM with many classes", () => {
  test.each(["rbf", "linear"])("predicts with the %s kernel without a score for each row and pair", (kernel) => {
    const grown = outputOf(`
      const X = Array.from({ length: 120 }, (_, row) => [row % 11, Math.floor(row / 11)]);
      const model = orebody.svm({ kernel: "${kernel}" }).fit(X, X.map((_, row) => row));
      orebody.configure({ threads: 1 });
      const before = process.resourceUsage().maxRSS;
      model.predict(Array.from({ length: 6000 }, (_, row) => X[row % 120]));
      console.log((process.resourceUsage().maxRSS - before) / 1024);`);
    expect(Number(grown)).toBeLessThan(150); // The scores would take 327 MB.
  });

  test.each(["rbf", "linear"])("gives the votes of its %s pairs, in blocks and on threads", (kernel) => {
    const { X, y } = blobs({ rows: 900, classes: 60 });
    const model = svm({ kernel }).fit(X.slice(0, 180), y.slice(0, 180));
    const [scores, { pairs }] = [model.pairwiseScores(X), model];
    const winners = X.map((_, row) => {
      const votes = new Array(60).fill(0);
      for (const [at, score] of rowOf(scores, row).entries()) votes[pairs[at][Number(score >= 0)]]++;
      return votes.indexOf(Math.max(...votes));
    });
    expect(model.predict(X)).toEqual(winners);
    expect(onThreads(2, () => model.decisionFunction(X)).result).toEqual(model.decisionFunction(X));
  });
});

describe("models that predict in kernel memory", () => {
  const counts = (shape) => {
    const { X, y } = blobs(shape);
    return { X: X.map((row) => row.map(Math.abs)), y };
  };
  const KINDS = {
    gaussianNB: ({ X, y }) => [gaussianNB().fit(X, y), "predictProba", X],
    multinomialNB: ({ X, y }) => [multinomialNB().fit(X, y), "predictProba", X],
    svm: ({ X, y }) => [svm().fit(X, y), "decisionFunction", X],
    sparseSvm: ({ X, y }) => [svm().fit(toSparse(X), y), "decisionFunction", X],
    forest: ({ X, y }) => [randomForest({ nEstimators: 2 }).fit(X, y), "predictProba", X],
    sparsePca: ({ X }) => [pca({ nComponents: 2 }).fit(X), "transform", toSparse(X)],
  };

  test.each(Object.keys(KINDS))("14,000 of %s can be held", (kind) => {
    const [model, method, X] = KINDS[kind](counts({ rows: 4, cols: 2, classes: 2 }));
    const held = Array.from({ length: 14_000 }, () => new model.constructor(model.state));
    const answers = held.map((copy) => copy[method](X));
    expect(answers.at(-1)).toEqual(model[method](X));
  });

  test("small and large ones can take turns", () => {
    const shapes = [{ cols: 3 }, { cols: 7, classes: 5, seed: 2 }, { cols: 800, rows: 12 }];
    const fitted = shapes.flatMap((shape) => Object.values(KINDS).map((train) => train(counts(shape))));
    const ask = ([model, method, X]) => model[method](X);
    const first = fitted.map(ask);
    expect(fitted.toReversed().map(ask).reverse()).toEqual(first);
  });

  test("a large one answers the same after its memory is taken back", () => {
    const { X, y } = counts({ cols: 400, rows: 6 });
    const model = gaussianNB().fit(X, y);
    const before = model.predictProba(X);
    for (let copy = 0; copy < 2100; copy++) new model.constructor(model.state).predict([X[0]]);
    expect(model.predictProba(X)).toEqual(before);
  });
});

describe("a mixture's covariance", () => {
  test("is full only with a row for each of its unknowns", () => {
    const shapes = [
      [8, 2],
      [150, 4],
      [10, 4],
      [9, 4],
      [2000, 300],
    ];
    expect(shapes.map((shape) => supportedCovariance(...shape))).toEqual(["full", "full", "full", "diag", "diag"]);
  });

  test("is refused where it is huge and singular, and the remedy works", () => {
    const { X } = blobs({ rows: 20, cols: 1200 });
    expect(() => gaussianMixture().fit(X)).toThrow(/20 rows are too few .* covarianceType: "diag"/);
    expect(gaussianMixture({ covarianceType: "diag" }).fit(X).converged).toBe(true);
    expect(gaussianMixture().fit(blobs({ rows: 20, cols: 30 }).X).converged).toBe(true);
  });
});

test("twelve items that always go together give all their half a million rules", () => {
  const basket = Array.from({ length: 12 }, (_, item) => item);
  expect(associationRules(fpGrowth([basket])).length).toBe(3 ** 12 - 2 ** 13 + 1);
});

describe("running out of room", () => {
  const { X, y } = blobs();

  test("names the size, or the option", () => {
    const empty = {
      rows: 1000,
      cols: 2e9,
      indptr: new Int32Array(1001),
      indices: new Int32Array(),
      values: new Float64Array(),
    };
    expect(() => toDense(empty)).toThrow(LimitError);
    expect(() => matrix(1e7, 1e7)).toThrow("A dense matrix of 10000000 x 10000000 needs more memory");
    const batched = miniBatchKMeans({ initSize: 10, batchSize: 1e13 });
    expect(() => batched.fit(X)).toThrow(/miniBatchKMeans, with batchSize at 10000000000000, needs more memory/);
    expect(() => randomForest({ nEstimators: 1e12 })).toThrow("at most 1000000");
  });

  test("covers the stack, long strings and WebAssembly", () => {
    const recur = () => 1 + recur();
    expect(() => kMeans().fit(X, y, { onStep: recur })).toThrow("Fitting kMeans nests too deeply");
    for (const exhaust of [
      () => "x".repeat(2 ** 30),
      () => new WebAssembly.Memory({ initial: 1, maximum: 1 }).grow(1),
    ]) {
      expect(() => {
        try {
          exhaust();
        } catch (error) {
          throw asLimitError(error);
        }
      }).toThrow(/^This needs .* Use fewer/);
    }
  });

  test("leaves a RangeError of the user's own alone", () => {
    expect(() => kMeans().fit(X, y, { onStep: () => (1).toFixed(200) })).toThrow(RangeError);
  });
});
