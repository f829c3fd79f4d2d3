import { nearestNeighbors, toRows } from "orebody";
import { test } from "vitest";
import { definitionOf } from "../../src/compute/geometry/metrics.js";
import { blobs } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { places } from "./inputs.js";

const withBlanks = [...blobs({ rows: 40, cols: 3 }).X, [0, 0, 0], [0, 0, 0]];

test.each([
  ["euclidean", withBlanks],
  ["manhattan", withBlanks],
  ["chebyshev", withBlanks],
  ["cosine", withBlanks],
  ["haversine", places(40)],
])("the plain formula of %s gives what its shortcut gives", (name, rows) => {
  const distances = (metric) => toRows(nearestNeighbors({ metric, nNeighbors: 30 }).fit(rows).transform(rows));
  expectClose(distances(definitionOf(name).distance), distances(name), 1e-9, 1);
});
