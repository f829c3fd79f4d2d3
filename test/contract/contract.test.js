import * as orebody from "orebody";
import { DataError, fitAsync, loadModel, OptionError, toFrame, toSparse, withParams } from "orebody";
import { describe, expect, test } from "vitest";
import { expectClose } from "../support/expect.js";
import { onThreads } from "../support/threads.js";
import { CASES, dataFor, outputsOf } from "./harness.js";

test("every exported learner has a case", () => {
  const exported = Object.values(orebody).flatMap((value) => value.definition?.kind ?? []);
  expect(exported).toContain("cart");
  expect(exported.filter((kind) => !CASES.some(({ learner }) => learner.kind === kind))).toEqual([]);
});

function expectAlike(actual, expected, tolerance) {
  expect(Object.keys(actual)).toEqual(Object.keys(expected));
  for (const method in expected) expectClose(actual[method], expected[method], tolerance, 1);
}

describe.each(CASES)("$name", (subject) => {
  const { learner, input = "numbers", refuses = {} } = subject;
  const { X, y } = dataFor(subject);
  const queries = dataFor(subject, { rows: 120 }).X.slice(-30);
  const outputs = (model, rows = queries) => outputsOf(model, rows, subject);

  test("leaves its inputs untouched, and keeps none of them", () => {
    const features = toFrame(X);
    const sampleWeight = learner.traits.weights ? Float64Array.from(y, (_, row) => 1 + (row % 2)) : undefined;
    const before = structuredClone({ features, sampleWeight });
    const model = learner.fit(features, Object.freeze([...y]), { sampleWeight });
    outputs(model, features);
    expect({ features, sampleWeight }).toEqual(before);
    const saved = JSON.stringify(model);
    features.data.fill(0);
    sampleWeight?.fill(0);
    expect(JSON.stringify(model)).toBe(saved);
  });

  test("answers a row alike alone or in a batch", () => {
    const model = learner.fit(X, y);
    const batch = outputs(model);
    for (const [row, query] of queries.entries()) {
      const alone = Object.entries(outputs(model, [query]));
      for (const [method, [answer]] of alone) expect(answer, method).toEqual(batch[method][row]);
    }
    expect(Object.keys(batch).length > 0 || model.labels.length === X.length).toBe(true);
  });

  test("answers no rows with no rows", () => {
    expect(Object.values(outputs(learner.fit(X, y), [])).flat()).toEqual([]);
  });

  test("is the same after saving and loading", () => {
    const model = learner.fit(X, y);
    const loaded = loadModel(JSON.stringify(model));
    expect(loaded.constructor).toBe(model.constructor);
    expect(outputs(loaded)).toEqual(outputs(model));
    expect(loaded.toJSON()).toEqual(model.toJSON());
  });

  test("is rebuilt on another thread from its kind and options, and refuses unknown ones", async () => {
    expect((await fitAsync(learner, X, y)).toJSON()).toEqual(learner.fit(X, y).toJSON());
    expect(() => withParams(learner, { nonsense: 1 })).toThrow(OptionError);
  });

  test("fits alike when its working and progress are watched", () => {
    const [steps, shares] = [[], []];
    const watched = learner.fit(X, y, {
      onStep: (step) => steps.push(step),
      onProgress: (share) => shares.push(share),
    });
    expect(JSON.stringify(watched)).toBe(JSON.stringify(learner.fit(X, y)));
    expect(steps.filter(({ kind, title }) => !kind || !title)).toEqual([]);
    expect(shares.filter((share) => !(share >= 0 && share <= 1))).toEqual([]);
  });

  test("fits alike when its watchers fit and use another model", () => {
    const [outer, inner] = [dataFor(subject, { rows: 300 }), dataFor(subject, { rows: 70, seed: 2 })];
    const meddler = (turns) => () => turns-- > 0 && outputs(learner.fit(inner.X, inner.y));
    const watched = learner.fit(outer.X, outer.y, { onStep: meddler(3), onProgress: meddler(3) });
    expect(JSON.stringify(watched) === JSON.stringify(learner.fit(outer.X, outer.y))).toBe(true);
  });

  test("gives bit-identical results on 1, 2 and 4 threads", () => {
    const large = dataFor(subject, { rows: 1500 });
    const runs = [1, 2, 4].map((threads) =>
      onThreads(threads, () => {
        const model = learner.fit(large.X, large.y);
        return JSON.stringify([model, outputs(model, large.X)]);
      }),
    );
    for (const { result, workerChunks } of runs.slice(1)) {
      expect(result === runs[0].result).toBe(true);
      if (subject.threaded) expect(workerChunks).toBeGreaterThan(0);
    }
  });

  if (learner.traits.weights && !subject.weightsAreNotRepeats) {
    test("takes integer weights as repeated rows", () => {
      const sampleWeight = y.map((_, row) => (row * 7) % 4);
      const repeat = (items) => items.flatMap((item, row) => Array(sampleWeight[row]).fill(item));
      const repeated = learner.fit(repeat(X), repeat(y));
      expectAlike(outputs(learner.fit(X, y, { sampleWeight })), outputs(repeated), subject.tolerance);
    });
  }

  if (learner.traits.sparse && ["numbers", "counts"].includes(input)) {
    test("treats sparse rows as it does dense ones", () => {
      const sparse = (rows) => toSparse(toFrame(rows));
      const [dense, compressed] = [learner.fit(X, y), learner.fit(sparse(X), y)];
      expectAlike(outputs(dense, sparse(queries)), outputs(dense), subject.tolerance);
      expectAlike(outputs(compressed), outputs(compressed, sparse(queries)), subject.tolerance);
      if (!subject.sparseFitDiffers) expectAlike(outputs(compressed), outputs(dense), subject.tolerance);
      expect(outputs(loadModel(JSON.stringify(compressed)))).toEqual(outputs(compressed));
    });
  }

  test.each([
    ["oneRow", { rows: 1 }],
    ["oneClass", { classes: 1 }],
    ["constantColumns", { constant: true }],
  ])("copes with %s", (name, shape) => {
    const odd = dataFor(subject, shape);
    const fitOdd = () => (name === "oneRow" ? (subject.tiny ?? learner) : learner).fit(odd.X, odd.y);
    if (refuses[name]) return expect(fitOdd).toThrow(refuses[name]);
    const model = loadModel(JSON.stringify(fitOdd()));
    const answers = outputs(model);
    if (!subject.gapsInOutput) expect(Object.values(answers).flat(2).filter(Number.isNaN)).toEqual([]);
    if (learner.task === "classification" && name !== "constantColumns") {
      expect(new Set(answers.predict.flat())).toEqual(new Set(["ant"]));
    }
  });

  test("refuses no rows", () => {
    expect(() => learner.fit([], [])).toThrow(DataError);
  });

  if (input === "numbers") {
    test("names an infinite cell, and refuses another width", () => {
      const infinite = X.with(7, X[7].with(2, Infinity));
      expect(() => learner.fit(infinite, y)).toThrow(/"x2" at row index 7 is Infinity/);
      const model = learner.fit(X, y);
      for (const method in outputs(model)) expect(() => model[method]([[1, 2]])).toThrow(/2 columns.*fitted on 4/);
    });
  }

  if (learner.task === "classification") {
    test("returns labels with their type, and sorts its classes", () => {
      const labelOf = { ant: 4_000_000_000, bee: -1, cat: 10 };
      const model = (subject.numbered ?? learner).fit(
        X,
        y.map((label) => labelOf[label]),
      );
      expect(model.classes).toEqual([-1, 10, 4_000_000_000]);
      expect(model.predict(queries).filter((label) => !model.classes.includes(label))).toEqual([]);
    });
  }
});
