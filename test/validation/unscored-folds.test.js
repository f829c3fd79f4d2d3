import { baselineClassifier, cart, crossValidate, recallScore, timeSeriesSplit } from "orebody";
import { expect, test } from "vitest";
import { range } from "./support.js";

// Of five blocks of ten test rows, only the second and the last have a positive row.
const y = range(60).map((row) => Number([2, 5, 24, 57].includes(row)));
const X = y.map((label) => [label]);
const validate = (learner, scoring) => crossValidate(learner, X, y, { cv: timeSeriesSplit(), scoring });

test.each(["recall", "precision", "f1", "matthews_corrcoef", "cohen_kappa"])(
  "%s leaves out a fold with no positive row, but not one in which none was found",
  (scoring) => {
    const { scores, warnings } = validate(cart(), scoring);
    expect([...scores]).toEqual([expect.closeTo(1), expect.closeTo(1)]);
    expect(warnings.map((warning) => warning.slice(0, 6))).toEqual(["Fold 1", "Fold 3", "Fold 4"]);
    expect([...validate(baselineClassifier(), scoring).scores]).toEqual([0, 0]);
  },
);

test.each(["balanced_accuracy", "recall_macro"])("%s is a half for a model that ignores the rare class", (scoring) => {
  expect([...validate(baselineClassifier(), scoring).scores]).toEqual([0.5, 0.5]);
});

test("accuracy counts every fold, and the plain recall of no positive row is 0", () => {
  expect(validate(cart(), "accuracy").scores.length).toBe(5);
  expect(recallScore([0, 0], [0, 1])).toBe(0);
});
