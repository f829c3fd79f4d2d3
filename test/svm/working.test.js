import { linearSvm, svm, svmRegressor, toFrame, toRows, toSparse } from "orebody";
import { expect, test } from "vitest";
import { blobs, column } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { scoresOf } from "./support.js";

function watched(learner, X, y) {
  const steps = [];
  return { model: learner.fit(X, y, { onStep: (step) => steps.push(step) }), steps };
}

const { X, y } = blobs({ rows: 150, spread: 1 });

test("the working of two points can be checked by hand", () => {
  const { steps } = watched(svm({ kernel: "linear" }), column([1, 3]), ["no", "yes"]);
  expect(steps.map(({ title, facts }) => [title, facts])).toEqual([
    ["yes (+) against no (-)", { rows: 2, kernel: "linear", C: 1 }],
    ["Step 1: raise row 2 and lower row 1", { slope: 2, curvature: 4, step: 0.5, "support vectors": 2, violation: 0 }],
    ["Converged after 1 step", { "support vectors": 2, "at their bound": 0, intercept: -2, margin: 2 }],
    [expect.stringMatching(/^w = /), undefined],
  ]);
  expect([...steps[1].snapshot.values]).toEqual([0.5, 0.5]);
});

test.each([svm(), svmRegressor(), linearSvm(), linearSvm({ loss: "hinge", maxIter: 16 })])(
  "$kind reports a bounded number of rounds, whose snapshots lead to the model",
  (learner) => {
    const { model, steps } = watched(learner, X, y);
    const scores = steps.filter(({ snapshot }) => snapshot).map(({ snapshot }) => scoresOf(snapshot.model(), X));
    expect(steps.length).toBeLessThan(70);
    expect(steps.filter(({ kind, snapshot }) => kind === "round" && snapshot?.values.length !== 150)).toEqual([]);
    expect(scores[0]).not.toEqual(scores[1]);
    expect(scores.at(-1)).toEqual(scoresOf(model, X));
  },
);

test("Newton's objective never rises", () => {
  const { steps } = watched(
    linearSvm({ C: 50 }),
    X,
    y.map((label) => label === 1),
  );
  const objectives = steps.slice(1, -1).map(({ facts }) => Number(facts.objective.toPrecision(12)));
  expect(objectives.length).toBeGreaterThan(2);
  expect(objectives).toEqual(objectives.toSorted((a, b) => b - a));
});

test.each([svm(), svm({ kernel: "linear" }), svmRegressor(), linearSvm()])(
  "the terms of $kind add up to its score",
  (learner) => {
    const sides = y.map((label) => Number(label === 1));
    for (const features of [X, toSparse(toFrame(X))]) {
      const model = learner.fit(features, sides);
      const explanations = model.explain(features);
      const totals = explanations.map(({ steps: [{ facts, table }] }) =>
        table.rows.reduce((sum, row) => sum + row.at(-1), facts.intercept + (facts["other terms"] ?? 0)),
      );
      expectClose(totals, scoresOf(model, features), 1e-9, 1);
      expect(explanations.map(({ prediction }) => prediction)).toEqual([...model.predict(features)]);
    }
  },
);

test("with several classes, it shows the votes and the winner's closest contest", () => {
  const model = svm({ kernel: "linear" }).fit(
    [0, 1, 5, 6, 10, 11].map((size) => ({ size })),
    [..."aabbcc"],
  );
  const [{ prediction, steps }] = model.explain([{ size: 7 }]);
  expect([prediction, steps[0].table.rows.join(" "), steps[1].title]).toEqual([
    "b",
    "b,2 c,1 a,0",
    "c (+) against b (-)",
  ]);
  expect(steps[1].table.rows).toEqual([["size", 7, 0.5, 3.5]]);
  expect([model.pairs.join(" "), toRows(model.pairwiseScores([{ size: 7 }]))[0][2]]).toEqual(["a,b a,c b,c", -0.5]);
});
