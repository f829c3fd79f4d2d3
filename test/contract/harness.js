/**
 * Each file in cases/ exports an array of cases:
 *   learner     the learner under test; every built-in kind needs a case
 *   name        tells cases of one kind apart
 *   input       the form of its features: a key of INPUTS ("numbers" by default)
 *   threaded    its fit or its outputs use the thread pool
 *   tiny        a learner with options that suit one row, where the main one's do not
 *   numbered    a learner for labels that are numbers, where the main one's options name a label
 *   refuses     { oneRow, oneClass, constantColumns }: the message of an error that is the right outcome
 *   gapsInOutput   it is a step that may pass gaps on
 *   without     methods that these options do not offer
 *   tolerance   for weighted and sparse fits, where the solver is iterative (1e-6 by default)
 *   weightsAreNotRepeats, sparseFitDiffers   the reason, where that equality is not defined
 */
import { isSparse, toDense } from "../../src/data/sparse.js";
import { blobs } from "../support/data.js";

const files = import.meta.glob("./cases/*.js", { eager: true, import: "default" });
export const CASES = Object.values(files)
  .flat()
  .map((found) => ({ ...found, name: [found.learner.kind, found.name].filter(Boolean).join("-") }));

const band = (value) => ["low", "middle", "high"][Number(value > -1) + Number(value > 1)];
const count = (value) => Math.max(0, Math.round(value + 2));
const sentence = (row) => row.map((value, at) => `${band(value)}${at} word${count(value)}`).join(" ");

const INPUTS = {
  numbers: (row) => row,
  counts: (row) => row.map(count),
  categories: (row) => Object.fromEntries(row.map((value, at) => [`c${at}`, band(value)])),
  gappy: (row) => row.map((value, at) => (at > 0 && Math.abs(value * 100) % 10 < 1 ? null : value)),
  mixed: ([a, b, c, d]) => ({ a, b: Math.abs(b * 100) % 10 < 1 ? null : b, c: band(c), d: band(d) }),
  dates: ([a, b]) => ({ a, when: new Date(Math.round(b * 1e10)) }),
  strings: sentence,
  text: (row) => ({ text: sentence(row) }),
};

export function dataFor({ learner, input = "numbers" }, { constant = false, ...shape } = {}) {
  const { X, y } = blobs(shape);
  const rows = constant ? X.map((row) => row.map(() => 1.5)) : X;
  const target = (label, row) => (learner.task === "regression" ? label * 2 + X[row][0] : ["ant", "bee", "cat"][label]);
  return { X: rows.map(INPUTS[input]), y: y.map(target) };
}

const METHODS = ["predict", "predictProba", "predictInterval", "decisionFunction", "transform"];

/** Everything that the model answers for X, as an array of rows for each method. */
export function outputsOf(model, X, { without = [] } = {}) {
  const methods = METHODS.filter((method) => typeof model[method] === "function" && !without.includes(method));
  return Object.fromEntries(methods.map((method) => [method, byRow(model[method](X))]));
}

function byRow(output) {
  const dense = isSparse(output) ? toDense(output) : output;
  if (!dense.data) return Array.from(dense, (value) => [value]);
  const { rows, cols, data } = dense;
  return Array.from({ length: rows }, (_, row) => Array.from(data.subarray(row * cols, (row + 1) * cols)));
}
