import { c45, loadModel, oneHotEncoder, Table, toRows } from "orebody";
import { expect, test } from "vitest";

const SPELLINGS = [
  ["TRUE", "FALSE"],
  ["True", "False"],
  ["true", "false"],
  [true, false],
];
const recordsOf = (cells) => cells.map((windy) => ({ windy }));

test.each(SPELLINGS)("a model fitted on %j and %j knows every other spelling", (yes, no) => {
  const fitted = c45().fit(recordsOf([yes, yes, no, no]), ["stay", "stay", "play", "play"]);
  const model = loadModel(JSON.stringify(fitted));
  for (const cells of SPELLINGS) {
    for (const X of [recordsOf(cells), cells.map((cell) => [cell]), Table.fromColumns({ windy: cells })]) {
      expect(model.predict(X)).toEqual(["stay", "play"]);
    }
  }
});

test("an exact spelling wins, and another case matches only where one level fits", () => {
  const encoder = oneHotEncoder().fit(recordsOf(["TRUE", "Yes", "true"]));
  expect(toRows(encoder.transform(recordsOf(["TRUE", true, "yes", false])))).toEqual([
    [1, 0, 0],
    [0, 0, 1],
    [0, 1, 0],
    [0, 0, 0],
  ]);
});
