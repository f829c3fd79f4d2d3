/** What the benchmarks of trees and forests share. */
import { readFileSync } from "node:fs";
import { takeRows, toFrame } from "orebody";
import { classification, holdOut, publicFile, shareEqual } from "./data.js";
import { python } from "./peers.js";
import { noWorseBy } from "./workloads.js";

function rSquared(truth, predicted) {
  const mean = truth.reduce((a, b) => a + b) / truth.length;
  const squares = (guess) => truth.reduce((total, value, row) => total + (value - guess(row)) ** 2, 0);
  return 1 - squares((row) => predicted[row]) / squares(() => mean);
}

const snakeCase = (name) => name.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/** Times a fit, and compares accuracy or R² on held-out rows. `peerOptions` are for the peer alone. */
export function fitting({
  name,
  factory,
  options = {},
  peerOptions,
  data,
  reshape = (X) => X,
  margin = 0.01,
  ...rest
}) {
  const regression = factory().task === "regression";
  const translated = Object.fromEntries(Object.entries(options).map(([key, value]) => [snakeCase(key), value]));
  return {
    name,
    ...rest,
    data: (size) => ({ ...data(size), regression, options: { ...translated, ...peerOptions } }),
    ours({ X, y, testX, testY }) {
      const features = reshape(X);
      const score = regression ? rSquared : shareEqual;
      return { run: () => factory(options).fit(features, y), answer: (model) => score(testY, model.predict(testX)) };
    },
    peer: python("scikit-learn", `${name.split("/")[0]}_peer.fit`),
    agree: noWorseBy(margin),
  };
}

/** A problem whose held-out rows are what is timed, and so what is drawn. */
export const queries =
  (rows, cols, asked, classes = 3) =>
  (size) => {
    const shape = size.of({ rows: asked, cols, classes }, rows);
    return holdOut(classification(shape), shape.rows - rows);
  };

/**
 * A public file with each fifth row held out. scikit-learn has no category splits, so it reads the category codes as
 * numbers, which is its quickest way.
 */
export function fileProblem(name, { target, header = false }) {
  const { path, missing } = publicFile(`tables/${name}`);
  const cellOf = (text) => (["", "?"].includes(text) ? null : Number.isNaN(Number(text)) ? text : Number(text));
  const data = () => {
    const lines = readFileSync(path, "utf8").trim().split("\n").slice(Number(header));
    const rows = lines.map((line) => line.split(",").map((text) => cellOf(text.trim())));
    const X = toFrame(rows.map((row) => row.toSpliced(target, 1)));
    const y = toFrame(rows.map((row) => [row[target]])).data;
    const part = (isHeldOut) => [...rows.keys()].filter((row) => (row % 5 === 0) === isHeldOut);
    const targetsOf = (kept) => Float64Array.from(kept, (row) => y[row]);
    const [train, test] = [part(false), part(true)];
    return { X: takeRows(X, train), y: targetsOf(train), testX: takeRows(X, test), testY: targetsOf(test) };
  };
  return { missing, data };
}
