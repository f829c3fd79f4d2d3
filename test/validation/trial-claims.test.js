import { expect, test } from "vitest";
import { claiming } from "../../src/workflow/validation/trial-claims.js";

test("threads keep to their algorithms, and between them run each trial once", () => {
  const algorithms = Int32Array.of(0, 1, 2, 0, 1, 2, 0, 1, 2);
  const claims = { algorithms, taken: new Int32Array(algorithms.length) };
  const threads = [0, 1].map(() => claiming(claims, (at) => -at));
  const ran = [0, 1, 0, 0, 0, 1, 1, 1, 0].map((thread) => threads[thread]());
  expect(ran).toEqual([0, 1, 3, 6, 2, 4, 7, 5, 8].map((at) => [at, -at]));
});
