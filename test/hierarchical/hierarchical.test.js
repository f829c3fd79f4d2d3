import fc from "fast-check";
import { agglomerativeClustering, LimitError, loadModel, ModelFileError, toFrame, toRows, toSparse } from "orebody";
import { describe, expect, test } from "vitest";
import { agglomerate, link } from "../../examples/from-scratch/hierarchical.ts";
import { awkwardRows, FORMULAS, places, rowsOf } from "../knn/inputs.js";
import { blobs, column } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";

// SciPy's merges, and scikit-learn's labels for five clusters, on a 4 x 3 lattice with one point twice.
const ON_A_LATTICE = [
  ["single", "5+12 0+1 2+14 3+15 4+16 13+17 6+18 7+19 8+20 9+21 10+22 11+23", ""],
  ["complete", "5+12 0+1 4+8 6+13 2+3 9+10 7+11 16+18 14+15 17+19 20+21 22+23", "4433200120010"],
  ["average", "5+12 0+1 4+8 6+13 9+10 2+3 7+11 16+17 15+20 18+19 14+21 22+23", "2233400140010"],
  ["ward", "5+12 0+1 4+8 2+6 9+10 3+7 16+18 13+15 11+17 14+20 19+21 22+23", "3322002201140"],
];
const LINKAGES = ["single", "complete", "average", "ward"];
const treeOf = (model) => [toRows(model.children), [...model.distances]];

test.each(ON_A_LATTICE)("%s linkage breaks ties as SciPy does", (linkage, merges, labels) => {
  const rows = [...Array.from({ length: 12 }, (_, at) => [at % 4, Math.floor(at / 4)]), [1, 1]];
  const model = agglomerativeClustering({ linkage, nClusters: 5 }).fit(rows);
  expect(toRows(model.children).map((pair) => pair.join("+"))).toEqual(merges.split(" "));
  if (labels) expect(model.labels.join("")).toBe(labels);
});

test.each(LINKAGES)("%s linkage gives the from-scratch tree under every metric", (linkage) => {
  for (const metric of linkage === "ward" ? ["euclidean"] : Object.keys(FORMULAS)) {
    const rows = metric === "haversine" ? places(30) : blobs({ rows: 30, cols: 3 }).X;
    const expected = agglomerate(rows, linkage, FORMULAS[metric]);
    const fits = [[metric, rows]];
    if (linkage !== "ward") fits.push([(a, b) => FORMULAS[metric]([...a], [...b]), rows]);
    if (linkage !== "ward" && metric !== "haversine") fits.push([metric, toSparse(toFrame(rows))]);
    for (const [given, X] of fits) {
      const model = agglomerativeClustering({ linkage, metric: given }).fit(X);
      expect(toRows(model.children)).toEqual(expected.map(({ children }) => children));
      expectClose(
        model.distances,
        expected.map(({ height }) => height),
        1e-8,
      );
    }
  }
});

test.each(["complete", "average", "ward"])("%s linkage follows a chain through every row", (linkage) => {
  // Each gap is less than the one before, so the chain outgrows the rows that the table holds.
  const rows = column(Array.from({ length: 60 }, (_, at) => Math.log(at + Math.PI)));
  const expected = agglomerate(rows, linkage, FORMULAS.euclidean);
  for (const metric of linkage === "ward" ? ["euclidean"] : ["euclidean", ([a], [b]) => Math.abs(a - b)]) {
    const { children } = agglomerativeClustering({ linkage, metric }).fit(rows);
    expect(toRows(children)).toEqual(expected.map((merge) => merge.children));
  }
});

test("a function as the metric is asked about each pair once, and gives the tree of the built-in one", () => {
  const [{ X }, asked] = [blobs({ rows: 300, cols: 1 }), []];
  const metric = ([a], [b]) => asked.push(a === b) && Math.abs(a - b);
  const treeBy = (given) => treeOf(agglomerativeClustering({ linkage: "average", metric: given }).fit(X));
  expect(treeBy(metric)).toEqual(treeBy("manhattan"));
  expect(asked).toEqual(Array((300 * 299) / 2).fill(false));
});

test("single linkage finds the same tree through its boxes as by measuring every pair", () => {
  const metrics = fc.constantFrom("euclidean", "manhattan", "chebyshev");
  const property = fc.property(awkwardRows({ maxRows: 700, maxCols: 7 }), metrics, (shape, metric) => {
    const [rows, learner] = [rowsOf(shape), agglomerativeClustering({ linkage: "single", metric })];
    expect(treeOf(learner.fit(rows))).toEqual(treeOf(learner.fit(toSparse(toFrame(rows)))));
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.RUNS ?? 60) });
});

/** Replays Ward's merges, with no search: each has its stated height, and nothing is nearer to either part. */
function worstWardError(rows, { children, distances }) {
  // Rows that are all far away are brought near, or the replay itself would lose digits.
  const isFar = rows.every((row) => row.every((value) => Math.abs(value / rows[0][0] - 1) < 1e-6));
  const nodes = rows.map((row) => ({ centre: row.map((value) => (isFar ? value - rows[0][0] : value)), size: 1 }));
  const left = new Set(nodes);
  const between = (a, b) => {
    let square = 0;
    for (let at = 0; at < a.centre.length; at++) square += (a.centre[at] - b.centre[at]) ** 2;
    return Math.sqrt((2 * a.size * b.size * square) / (a.size + b.size));
  };
  let worst = 0;
  for (const [merge, pair] of toRows(children).entries()) {
    const [a, b] = pair.map((node) => nodes[node]);
    const height = distances[merge];
    left.delete(a);
    left.delete(b);
    let nearest = between(a, b);
    worst = Math.max(worst, Math.abs(nearest - height) / height || 0);
    for (const other of left) nearest = Math.min(nearest, between(a, other), between(b, other));
    worst = Math.max(worst, (height - nearest) / height || 0);
    const size = a.size + b.size;
    nodes.push({ size, centre: a.centre.map((value, at) => value + ((b.centre[at] - value) * b.size) / size) });
    left.add(nodes.at(-1));
  }
  return worst;
}

test("Ward's linkage on many rows always merges a nearest pair: with ties, copies, outliers, and far away", () => {
  const property = fc.property(awkwardRows({ maxRows: 100, maxCols: 9 }), (shape) => {
    const rows = rowsOf({ ...shape, rows: 1200 });
    expect(worstWardError(rows, agglomerativeClustering().fit(rows))).toBeLessThan(1e-9);
  });
  fc.assert(property, { seed: 2, numRuns: Number(process.env.RUNS ?? 25) });
});

test.each(LINKAGES)("%s linkage scales with values whose squares would overflow or vanish", (linkage) => {
  const { X } = blobs({ rows: 40 });
  const heights = (unit) =>
    agglomerativeClustering({ linkage }).fit(X.map((row) => row.map((x) => x * unit))).distances;
  for (const unit of [2 ** 600, 2 ** -600])
    expectClose(
      heights(unit).map((height) => height / unit),
      heights(1),
      1e-12,
    );
});

describe("a tree of 0, 1, 3, 10 and 14 by average linkage", () => {
  const rows = column([0, 1, 3, 10, 14]);
  const steps = [];
  const model = agglomerativeClustering({ linkage: "average" }).fit(rows, undefined, {
    onStep: (step) => steps.push(step),
  });

  test("is cut again by number or by height, and a merge at the threshold is undone", () => {
    expect([4.01, 4, 2.5, 0].map((distanceThreshold) => model.cut({ distanceThreshold }).nClusters)).toEqual([
      2, 3, 4, 5,
    ]);
    expect(model.cut({ nClusters: 3 }).labels).toEqual(
      agglomerativeClustering({ linkage: "average", nClusters: 3 }).fit(rows).labels,
    );
    expect(() => model.cut({ nClusters: 6 })).toThrow(/5 rows cannot make 6/);
    expect(() => model.cut({ nClusters: 2, distanceThreshold: 1 })).toThrow(/not both/);
  });

  test("gives a new row the cluster of the nearest training row", () => {
    expect([...model.predict(column([6, 6.5, 7]))]).toEqual([2, 2, 3].map((row) => model.labels[row]));
    expect(model.explain(column([7]))[0].steps[0]).toMatchObject({
      title: expect.stringContaining("row 4"),
      facts: { distance: 3 },
    });
  });

  test("shows each merge, and the table after it", () => {
    expect(steps[2].title).toContain("{1,2} and {3}");
    expect(steps[2].table.columns).toEqual(["", "{1,2,3}", "{4}", "{5}"]);
    expectClose(steps[2].table.rows[0].slice(1), [0, 26 / 3, 38 / 3], 1e-12);
    expect(steps.at(-1).snapshot.labels).toEqual(model.labels);
  });

  test("draws its top, and counts what it leaves out", () => {
    const { leaves, merges, leftOut } = model.dendrogram({ maxLeaves: 3 });
    expect(leaves.map(({ size, row }) => [size, row])).toEqual([
      [3, undefined],
      [1, 3],
      [1, 4],
    ]);
    expect([leftOut, merges.map(({ first, second }) => [first, second])]).toEqual([
      2,
      [
        [1, 2],
        [0, 3],
      ],
    ]);
  });

  test.each([
    { children: Int32Array.of(0, 1, 2, 6, 3, 4, 5, 7) },
    { children: Int32Array.of(0, 1, 0, 5, 3, 4, 6, 7) },
    { distances: Float64Array.of(1, 5, 4, 10) },
    { nClusters: 6 },
  ])("does not open with %o", (changes) => {
    expect(() => loadModel(resaved(model, changes))).toThrow(ModelFileError);
  });
});

test.each(LINKAGES)("in the working of %s linkage, each height is the least of the table before it", (linkage) => {
  const [{ X }, steps] = [blobs({ rows: 9 }), []];
  agglomerativeClustering({ linkage }).fit(X, undefined, { onStep: (step) => steps.push(step) });
  const members = (name) => name.match(/\d+/g).map((row) => X[row - 1]);
  for (const [at, { table }] of steps.slice(0, 8).entries()) {
    const expected = table.rows.map(([a]) =>
      table.columns.slice(1).map((b) => (a === b ? 0 : link(members(a), members(b), linkage))),
    );
    expectClose(
      table.rows.flatMap((row) => row.slice(1)),
      expected.flat(),
      1e-9,
    );
    expect(steps[at + 1].facts.height).toBeCloseTo(Math.min(...expected.flat().filter(Boolean)), 9);
  }
});

test("only complete and average linkage have a limit on the rows", () => {
  const rows = { rows: 20_001, cols: 1, data: new Float64Array(20_001).map((_, at) => at % 3) };
  for (const linkage of ["complete", "average"])
    expect(() => agglomerativeClustering({ linkage }).fit(rows)).toThrow(LimitError);
  for (const linkage of ["single", "ward"])
    expect(agglomerativeClustering({ linkage, distanceThreshold: 0.5 }).fit(rows).nClusters).toBe(3);
});

test("refuses Ward's linkage under another metric, and infinite distances", () => {
  expect(() => agglomerativeClustering({ linkage: "ward", metric: "cosine" })).toThrow(/needs the Euclidean metric/);
  for (const linkage of ["single", "average"])
    expect(() => agglomerativeClustering({ linkage, metric: () => Infinity }).fit(column([1, 2, 3]))).toThrow(
      /infinite/,
    );
});

test("single linkage in one column gives the tree that it gives beside a constant column, ties and all", () => {
  const values = fc.array(fc.integer({ min: -12, max: 12 }), { minLength: 2, maxLength: 60 });
  const treeOf = (rows, metric) => {
    const { children, distances } = agglomerativeClustering({ linkage: "single", metric }).fit(rows);
    return [children.data, distances];
  };
  const property = fc.property(values, fc.constantFrom("euclidean", "manhattan", "chebyshev"), (xs, metric) => {
    expect(treeOf(column(xs), metric)).toEqual(
      treeOf(
        xs.map((x) => [x, 0]),
        metric,
      ),
    );
  });
  fc.assert(property, { seed: 1 });
});

test("a metric may itself cluster other rows", () => {
  const [{ X }, other] = [blobs({ rows: 20 }), blobs({ rows: 9, seed: 2 })];
  const gap = (a, b) => Math.abs(a[0] - b[0]);
  const meddling = (a, b) => agglomerativeClustering({ linkage: "average" }).fit(other.X) && gap(a, b);
  const heights = (metric) => agglomerativeClustering({ linkage: "average", metric }).fit(X).distances;
  expect(heights(meddling)).toEqual(heights(gap));
});
