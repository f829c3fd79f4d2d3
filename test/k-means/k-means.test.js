import fc from "fast-check";
import { DataError, kMeans, loadModel, ModelFileError, matrix, OptionError, toFrame, toRows, toSparse } from "orebody";
import { describe, expect, test } from "vitest";
import { kMeans as plainKMeans } from "../../examples/from-scratch/k-means.ts";
import { blobs, column, generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { resaved } from "../support/saved.js";
import { onThreads } from "../support/threads.js";

const sparse = (rows) => toSparse(toFrame(rows));
const FORMS = [
  ["dense", (rows) => rows],
  ["sparse", sparse],
];
const LINE = [0, 1, 2, 10, 11, 12];
const squaredDistance = (a, b) => a.reduce((sum, value, at) => sum + (value - b[at]) ** 2, 0);
const sortedRows = (centres) => toRows(centres).sort((a, b) => a[0] - b[0] || a[1] - b[1]);

function nearestOf(X, centres) {
  return X.map((row) => {
    const distances = centres.map((centre) => squaredDistance(row, centre));
    return distances.indexOf(Math.min(...distances));
  });
}

describe.each(FORMS)("hard cases on %s rows", (_, form) => {
  test("k-means++ makes a centre of each corner of a square", () => {
    const corners = [
      [0, 0],
      [0, 10],
      [10, 0],
      [10, 10],
    ];
    for (let seed = 0; seed < 20; seed++) {
      const starts = [];
      const onStep = ({ kind, snapshot }) => kind === "start" && starts.push(sortedRows(snapshot.centers));
      const model = kMeans({ nClusters: 4, nInit: 1, seed }).fit(form(corners), undefined, { onStep });
      expect(starts).toEqual([corners]);
      expect(model.inertia).toBe(0);
    }
  });

  test.each([
    [4, 9],
    [0.1, 0.7],
  ])("stops with fewer distinct rows than clusters: %d and %d", (low, high) => {
    for (const init of ["k-means++", "random"]) {
      const model = kMeans({ nClusters: 3, init, tol: 0 }).fit(form(column([low, low, low, high, high])));
      const [a, , , b] = model.labels;
      expect([...model.labels]).toEqual([a, a, a, b, b]);
      expect(model).toMatchObject({ nDistinctClusters: 2, converged: true });
      expect(model.inertia).toBeLessThan(1e-30);
      expect(model.centers.data.every(Number.isFinite)).toBe(true);
    }
  });

  test("refills an empty cluster", () => {
    const model = kMeans({ init: [[1], [1]] }).fit(form(column([1, 1, 5, 6])));
    expect([...model.centers.data, model.inertia]).toEqual([1, 5.5, 0.5]);
  });

  test("refills several without emptying another", () => {
    const model = kMeans({ init: column([0, 60, 500, 600]) }).fit(form(column([0, 1, 3, 100])));
    expect(sortedRows(model.centers)).toEqual(column([0, 1, 3, 100]));
  });

  test.each([
    [0, 1],
    [1.7e12, 1],
    [0, 1e-9],
    [0, 1e-100],
    [0, 1e100],
  ])("is right at offset %d and scale %d", (offset, scale) => {
    const X = column(LINE.map((value) => offset + value * scale));
    const model = kMeans({ init: X.slice(0, 2) }).fit(form(X));
    expect([...model.labels]).toEqual([0, 0, 0, 1, 1, 1]);
    expect(model.predict(form(X))).toEqual(model.labels);
    expectClose(model.inertia / scale ** 2, 4);
    expectClose(
      model.transform(form(X.slice(0, 1))).data.map((distance) => distance / scale),
      [1, 11],
    );
    expectClose(kMeans({ nClusters: 2 }).fit(form(X)).inertia / scale ** 2, 4);
  });

  test("labels and inertia belong to the returned centres when it runs out of rounds", () => {
    const model = kMeans({ init: [[0], [1]], maxIter: 1 }).fit(form(column(LINE)));
    expectClose([model.centers, model.inertia], [0, 7.2, 50.32]);
    expect([...model.labels]).toEqual([0, 0, 0, 1, 1, 1]);
    expect(model).toMatchObject({ converged: false, nIter: 1 });
  });

  test.each([1e9, 1e17, 1e30, 1e120])("an outlier of %d that passes through a cluster leaves no trace", (outlier) => {
    const { X } = blobs({ rows: 100, cols: 1, classes: 1 });
    const model = kMeans({ init: [[0], [1.5 * outlier]], tol: 0 }).fit(form([...X, [0.7 * outlier], [outlier]]));
    expect([...model.sizes]).toEqual([100, 2]);
    expectClose(model.centers.data[0], X.reduce((sum, [value]) => sum + value, 0) / 100, 1e-12);
  });

  test("tiny rows beside huge ones find their centres, though their scaled squares underflow", () => {
    const init = [
      [0, 3e-40],
      [0, 2e-40],
      [1e140, 0],
    ];
    const model = kMeans({ init }).fit(form(init));
    expect([...model.predict(form([[1e-40, 0], init[2]]))]).toEqual([1, 2]);
  });

  test("a tie goes to the first centre", () => {
    const centres = [
      [3, 0],
      [-1, 0],
      [1, 2],
    ];
    expect([
      ...kMeans({ init: centres })
        .fit(centres)
        .predict(
          form([
            [1, 0],
            [0, 1],
            [1, -7],
          ]),
        ),
    ]).toEqual([0, 1, 0]);
  });
});

describe.each(FORMS)("on %s rows, against plain Lloyd", (_, form) => {
  const DISTORTIONS = {
    none: (value) => value,
    whole: (value) => Math.round(value * 2),
    mostlyZero: (value) => (Math.abs(value) < 1.5 ? 0 : value),
    heavyTails: (value) => Math.sinh(2 * value),
    farApart: (value, row) => value + (row % 2) * 1e5,
    lopsided: (value, _row, at) => value * 1000 ** (at % 3),
  };
  const problems = fc.record({
    rows: fc.integer({ min: 30, max: 560 }),
    cols: fc.constantFrom(1, 2, 3, 4, 7, 16, 33, 193, 198),
    k: fc.integer({ min: 1, max: 19 }),
    maxIter: fc.constantFrom(1, 4, 40),
    distortion: fc.constantFrom(...Object.keys(DISTORTIONS)),
    seed: fc.nat(10_000),
  });

  test("it finds the same labels, centres and inertia", () => {
    const property = fc.property(problems, ({ k, maxIter, distortion, ...shape }) => {
      const distort = DISTORTIONS[distortion];
      const X = blobs({ ...shape, classes: 7, spread: 1 }).X.map((values, row) =>
        values.map((value, at) => distort(value, row, at)),
      );
      const init = X.slice(0, k);
      let refilled = false;
      const onStep = ({ facts }) => {
        refilled ||= "empty clusters refilled" in facts;
      };
      const model = kMeans({ init, maxIter, tol: 0 }).fit(form(X), undefined, { onStep });
      expect(model.predict(form(X))).toEqual(model.labels);
      expect([...model.labels]).toEqual(nearestOf(X, toRows(model.centers)));
      fc.pre(!refilled); // The plain version leaves an empty cluster empty.
      const plain = plainKMeans(X, init, maxIter);
      expect([...model.labels]).toEqual(plain.labels);
      expectClose([model.centers, model.inertia], [plain.centres, plain.inertia], 1e-8, 1);
    });
    fc.assert(property, { seed: 1, numRuns: 50 });
  });

  const MANY_CENTRES = [
    [130, 35],
    [17, 130],
    [2, 257],
  ];
  test.each(Object.keys(DISTORTIONS))("among many centres, each row ends with its nearest: %s", (distortion) => {
    for (const [cols, k] of MANY_CENTRES) {
      const X = blobs({ rows: 3 * k + 101, cols, classes: 60, spread: 0.4 }).X.map((values, row) =>
        values.map((value, at) => DISTORTIONS[distortion](value, row, at)),
      );
      const model = kMeans({ init: X.slice(0, k), maxIter: 6, tol: 0 }).fit(form(X));
      expect([...model.labels]).toEqual(nearestOf(X, toRows(model.centers)));
    }
  });

  test.each(Object.keys(DISTORTIONS))("long rows go the same way round by round: %s", (distortion) => {
    // Many overlapping groups keep rows moving after the centres have slowed, which is when most are ruled out.
    for (const [cols, k, classes, spread] of [
      [259, 14, 60, 0.5],
      [300, 7, 1, 0],
      [256, 21, 9, 2],
    ]) {
      const X = blobs({ rows: 450, cols, classes, spread }).X.map((values, row) =>
        values.map((value, at) => DISTORTIONS[distortion](value * 0.98 ** at, row, at)),
      );
      for (const maxIter of [3, 6, 40]) {
        const model = kMeans({ init: X.slice(0, k), maxIter, tol: 0 }).fit(form(X));
        expect([...model.labels]).toEqual(nearestOf(X, toRows(model.centers)));
      }
    }
  });

  test("long rows find their centres after a cluster is refilled, and in later starts", () => {
    const { X } = blobs({ rows: 300, cols: 260, classes: 12, spread: 0.5 });
    for (const options of [{ init: [X[0], X[0], X[0], X[1], X[2]] }, { nClusters: 6, nInit: 4 }]) {
      const model = kMeans({ ...options, tol: 0 }).fit(form(X));
      expect([...model.labels]).toEqual(nearestOf(X, toRows(model.centers)));
    }
  });

  test.each([9, 203])("it decides rows within a hair of the border as float64 does, in %d columns", (cols) => {
    const { normal } = generator(5);
    const centres = blobs({ rows: 2, cols }).X;
    const axis = centres[1].map((value, at) => value - centres[0][at]);
    const along = (vector) =>
      vector.reduce((sum, value, at) => sum + value * axis[at], 0) / squaredDistance(...centres);
    const X = Array.from({ length: 600 }, (_, row) => {
      const offset = axis.map(() => normal() * (row % 5 === 0 ? 30 : 1));
      const share = 0.5 + normal() * 10 ** -(4 + (row % 9)) - along(offset);
      return centres[0].map((value, at) => value + offset[at] + share * axis[at]);
    });
    expect([...kMeans({ init: centres }).fit(centres).predict(form(X))]).toEqual(nearestOf(X, centres));
  });

  test("transform gives the distances, and 0 for a centre itself", () => {
    const { X } = blobs({ rows: 700, cols: 5 });
    const model = kMeans({ nClusters: 7 }).fit(X);
    const centres = toRows(model.centers);
    const queries = [...X, ...centres];
    const expected = queries.map((row) => centres.map((centre) => Math.sqrt(squaredDistance(row, centre))));
    expectClose(model.transform(form(queries)), expected, 1e-11, 0);
  });
});

test.each([
  ["short dense", 3, (rows) => rows],
  ["long dense", 200, (rows) => rows],
  ["sparse", 30, sparse],
])("%s rows that span many chunks give one answer on any number of threads", (_, cols, form) => {
  const { X } = blobs({ rows: 3000, cols, classes: 9, spread: 0.4 });
  const run = () => {
    const model = kMeans({ nClusters: 45, nInit: 1, maxIter: 12 }).fit(form(X));
    return { model, bits: JSON.stringify([model, model.transform(form(X)).data.join(), model.predict(form(X))]) };
  };
  const [alone, shared] = [onThreads(1, run), onThreads(3, run)];
  expect(shared.workerChunks).toBeGreaterThan(0);
  expect(shared.result.bits === alone.result.bits).toBe(true);
  expect([...alone.result.model.labels]).toEqual(nearestOf(X, toRows(alone.result.model.centers)));
});

describe("starts", () => {
  test("k-means++ draws its first centre by weight, and the next by squared distance", () => {
    const counts = { "0,1": 0, "0,3": 0 };
    const onStep = ({ kind, snapshot }) => kind === "start" && counts[snapshot.centers.data]++;
    const sampleWeight = [1e12, 3, 1];
    kMeans({ nClusters: 2, nInit: 1000 }).fit(column([0, 1, 3]), undefined, { sampleWeight, onStep });
    // The costs are 3 and 9, and 3 is the better centre: 1 is kept only if both candidates are it, one time in 16.
    expect(counts["0,1"] + counts["0,3"]).toBe(1000);
    expect(Math.abs(counts["0,1"] - 62.5)).toBeLessThan(25);
  });

  test("k-means++ finds tight clusters that lie far from each other and from the rest", () => {
    const X = column(Array.from({ length: 2000 }, (_, row) => (row % 2) * 1e6 + (row % 8) * 100 + row / 2000));
    expect([...kMeans({ nClusters: 8, nInit: 1 }).fit(X).sizes]).toEqual(Array(8).fill(250));
  });

  test.each(["k-means++", "random"])("%s never starts from a row without weight", (init) => {
    const seen = new Set();
    const onStep = ({ kind, snapshot }) => kind === "start" && seen.add(String(snapshot.centers.data.toSorted()));
    kMeans({ nClusters: 3, init, nInit: 20 }).fit(column(LINE), undefined, {
      sampleWeight: [1, 0, 2, 0, 0, 1],
      onStep,
    });
    expect([...seen]).toEqual(["0,2,12"]);
  });

  test("the best of several starts is kept, and the seed decides them", () => {
    const { X } = blobs({ rows: 300, classes: 12 });
    const inertias = (nInit) => [0, 1, 2, 3].map((seed) => kMeans({ init: "random", nInit, seed }).fit(X).inertia);
    const [one, many] = [inertias(1), inertias(10)];
    expect(new Set(one).size).toBe(4);
    expect(many.every((inertia, seed) => inertia <= one[seed])).toBe(true);
    expect(many).not.toEqual(one);
  });

  test("the tolerance is relative to the data's spread", () => {
    const { X } = blobs({ rows: 1000, cols: 2, classes: 1 });
    const rounds = (scale, offset, tol) => {
      const moved = X.map((row) => row.map((value) => value * scale + offset));
      return kMeans({ init: moved.slice(0, 5), tol }).fit(moved).nIter;
    };
    // From scikit-learn.
    expect([rounds(1, 0, 0.01), rounds(1e-8, 0, 0.01), rounds(1, 1e9, 0.01), rounds(1, 0, 0)]).toEqual([6, 6, 6, 21]);
  });
});

describe.each(FORMS)("the cosine metric on %s rows", (_, form) => {
  const X = [
    [1, 0],
    [300, 400],
    [0, 0],
    [-2, 0],
    [-4e-200, -3e-200],
  ];
  const model = kMeans({
    init: [
      [-5, 0],
      [5, 0],
    ],
    metric: "cosine",
  }).fit(form(X));

  test("groups by direction, around unit centres", () => {
    expect([...model.labels]).toEqual([1, 1, 0, 0, 0]);
    expect(model.predict(form(X))).toEqual(model.labels);
    expectClose(model.centers, [-3 / 10 ** 0.5, -1 / 10 ** 0.5, 2 / 5 ** 0.5, 1 / 5 ** 0.5]);
    expectClose(model.inertia, 2 * (1 - 3 / 10 ** 0.5) + 2 * (1 - 2 / 5 ** 0.5) + 1);
  });

  test("transform gives 1 - cos, and 1 for a row of zeros", () => {
    expectClose(
      model.transform(
        form([
          [7, 0],
          [0, 0],
        ]),
      ),
      [1 + 3 / 10 ** 0.5, 1 - 2 / 5 ** 0.5, 1, 1],
    );
  });

  test.each(["k-means++", "random"])("%s makes no centre of a row of zeros, even with too few others", (init) => {
    const fitted = kMeans({ nClusters: 3, init, metric: "cosine" }).fit(
      form([
        [0, 0],
        [0, 3],
        [0, 0],
      ]),
    );
    expect([...loadModel(JSON.stringify(fitted)).centers.data]).toEqual([0, 1, 0, 1, 0, 1]);
  });

  test("a centre stays put when its rows cancel out", () => {
    expect([
      ...kMeans({ init: [[0, 2]], metric: "cosine" }).fit(
        form([
          [1, 0],
          [-1, 0],
        ]),
      ).centers.data,
    ]).toEqual([0, 1]);
  });
});

describe("working", () => {
  const records = LINE.map((age) => ({ age }));

  test("reports the start, each round and the result", () => {
    const all = [];
    kMeans({ init: [[0], [1]] }).fit(records, undefined, { onStep: (step) => all.push(step) });
    expect(all.map(({ kind }) => kind).join(" ")).toBe("start assign round assign round assign round result");
    const steps = all.filter(({ kind }) => kind !== "assign");
    expect(steps[1].table).toEqual({
      columns: ["cluster", "rows", "members", "age"],
      rows: [
        [0, 1, "1", 0],
        [1, 5, "2 3 4 5 6", 7.2],
      ],
    });
    expectClose(
      steps.slice(1).map(({ facts }) => facts.inertia),
      [110.8, 4, 4, 4],
    );
    expect(steps.slice(1, 4).map(({ facts }) => facts["rows moved"])).toEqual([6, 2, 0]);
    expect([...steps[1].snapshot.model().predict([{ age: 3 }, { age: 4 }])]).toEqual([0, 1]);
  });

  test("a watcher may use k-means itself", () => {
    const { X } = blobs({ rows: 600 });
    const onStep = ({ snapshot }) => snapshot.model?.().predict(X.slice(0, 9));
    expect(kMeans().fit(X, undefined, { onStep }).state).toEqual(kMeans().fit(X).state);
  });

  test("tables stay small on large inputs", () => {
    let table;
    kMeans({ nClusters: 41, nInit: 1 }).fit(blobs({ cols: 50 }).X, undefined, { onStep: (step) => ({ table } = step) });
    expect([table.rows.length, table.columns.length, table.whole]).toEqual([20, 12, { rows: 41, columns: 52 }]);
  });

  test("explains a row by the nearest centres and the columns that decide", () => {
    const centres = [
      { a: 0, b: 0, c: 5 },
      { a: 1, b: 4, c: 5 },
    ];
    const [{ prediction, steps }] = kMeans({ init: toFrame(centres) })
      .fit(centres)
      .explain([{ a: 0, b: 3, c: 5 }]);
    expect(prediction).toBe(1);
    expectClose(steps[0].table.rows, [1, Math.SQRT2, 0, 3]);
    expect(steps[1].table.rows).toEqual([
      ["b", 3, 4, 0, 1, 9, 8],
      ["a", 0, 1, 0, 1, 0, -1],
      ["c", 5, 5, 5, 0, 0, 0],
    ]);
  });
});

describe("errors", () => {
  test.each([
    [{ nClusters: 0 }, /nClusters must be a whole number, at least 1/],
    [{ init: "best" }, /init must be one of "k-means\+\+", "random" or equally long rows/],
    [{ init: [[1], [2, 3]] }, /init must be/],
    [{ init: [[Number.NaN]] }, /init must be/],
    [{ init: [] }, /init must be/],
    [{ init: [[1], [2]], nClusters: 3 }, /init has 2 centres, but nClusters is 3/],
    [{ metric: "manhattan" }, /metric must be one of/],
  ])("refuses the options %j", (options, message) => {
    expect(() => kMeans(options)).toThrow(OptionError);
    expect(() => kMeans(options)).toThrow(message);
  });

  test.each([
    [{ nClusters: 3 }, [[1], [2]], /cannot make 3 clusters of 2 rows/],
    [{ init: [[1, 2]] }, [[1], [2]], /init has 2 columns, but X has 1/],
    [{ nClusters: 1 }, [[1], [null]], /row index 1 is missing/],
    [{ nClusters: 1, metric: "cosine" }, [[1], [Infinity]], /row index 1 is Infinity/],
    [{ nClusters: 1 }, [[1e200], [-1e200]], /too large/],
    [{ nClusters: 1, metric: "cosine" }, [[0], [0]], /no direction/],
    [{ init: [[0]], metric: "cosine" }, [[1]], /no direction/],
    [{ nClusters: 1 }, [{ colour: "red" }, { colour: "blue" }], /autoPipeline/],
  ])("refuses %j on %j", (options, X, message) => {
    expect(() => kMeans(options).fit(X)).toThrow(message);
  });

  const model = kMeans({ nClusters: 2 }).fit(column(LINE));

  test.each(["predict", "transform", "explain"])("%s refuses a gap, and a value too large to square", (method) => {
    expect(() => model[method]([[1], [null]])).toThrow(/row index 1 is missing/);
    expect(() => model[method]([[1e200]])).toThrow(DataError);
  });

  test.each([
    { centers: matrix(0, 1) },
    { centers: matrix(2, 2) },
    { centers: matrix(2, 1, Float64Array.of(1, Number.NaN)) },
    { centers: matrix(2, 1, Float64Array.of(1, 1e300)) },
    { labels: Int32Array.of(2) },
    { metric: "cosine" },
    { inertia: -1 },
  ])("refuses the saved state %j", (changes) => {
    expect(() => loadModel(resaved(model, changes))).toThrow(ModelFileError);
  });
});

test.each(["sampleWeight", "weights"])("refuses { %s } in the place of y", (name) => {
  expect(() => kMeans({ nClusters: 1 }).fit([[1], [2]], { [name]: [1, 9] })).toThrow(/options third/);
});
