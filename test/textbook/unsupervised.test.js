/** The clustering, ranking and PCA examples of the usual textbooks, through the command. */
import { describe, expect, test } from "vitest";
import { expectRefusal, json, orebody, scratchFiles } from "../cli/support.js";

const file = scratchFiles();
const set = (...settings) => settings.flatMap((setting) => ["--set", setting]);
const ofKind = (steps, wanted) => steps.filter(({ kind }) => kind === wanted);
const round = (figure) => (typeof figure === "number" ? Number(figure.toFixed(3)) : figure);
/** The named columns of a step's table, to three decimals. */
const cells = ({ table }, ...names) =>
  table.rows.map((row) => names.map((name) => round(row[table.columns.indexOf(name)])));

describe("Han, Kamber and Pei, Data Mining: k-means from A1, B1 and C1", () => {
  const points = "samples/textbook/eight-points.csv";

  test.each(["startRows=1,4,7", "init=[[2,10],[5,8],[1,2]]"])("%s", async (start) => {
    const { steps } = await json("cluster", points, "--no-scale", ...set(start), "--explain");
    const [assigned] = ofKind(steps, "assign");
    expect(cells(assigned, "row", "to centre 0", "to centre 1", "to centre 2", "cluster")[1]).toEqual(
      [2, 5, Math.sqrt(18), Math.sqrt(10), 2].map(round),
    );
    expect(cells(ofKind(steps, "round")[0], "members", "x", "y")).toEqual([
      ["1", 2, 10],
      ["3 4 5 6 8", 6, 6],
      ["2 7", 1.5, 3.5],
    ]);
    expect(cells(steps.at(-1), "members").flat()).toEqual(["1 4 8", "3 5 6", "2 7"]);
  });

  test("says how the columns were scaled, if they were", async () => {
    const { steps } = await json("cluster", points, ...set("startRows=1,4,7"), "--explain");
    expect(cells(steps[0], "column", "centre", "scale")[0]).toEqual(["x", 4.375, 2.395]);
    expect(cells(steps[2], "x", "y")[1]).toEqual(cells(steps[1], "x", "y")[3]);
  });

  test.each([
    [["startRows=0,1"], /counted from 1/],
    [["startRows=2,2"], /different rows/],
    [["startRows=1,9"], /row 9, but X has only 8 rows/],
    [["startRows=1,2", "nClusters=3"], /startRows has 2 rows/],
    [["startRows=1", "init=[[1,1]]"], /not both/],
  ])("refuses %j", (settings, message) => expectRefusal(["cluster", points, ...set(...settings)], message));
});

describe("Zhou, Machine Learning: watermelon data 4.0", () => {
  const melons = "samples/textbook/watermelon-4.csv";
  const start = ["--algorithm", "em", ...set("startRows=6,22,27", "covariancesInit=0.1")];

  test("EM from rows 6, 22 and 27, with covariances of 0.1 I", async () => {
    const weights = set("weightsInit=0.333,0.333,0.333", "maxIter=1");
    const { steps } = await json("cluster", melons, "--no-scale", ...start, ...weights, "--explain");
    expect(steps[0].table.rows[0][1]).toBeCloseTo(1 / 3, 12);
    expect(cells(steps[1], "row", "resp. 0", "resp. 1", "resp. 2")[0]).toEqual([1, 0.219, 0.404, 0.377]);
    expect(cells(steps[2], "weight").flat().filter(Boolean)).toEqual([0.361, 0.323, 0.316]);
    expect(cells(steps[2], "mean", "cov. density", "cov. sugar").slice(0, 2)).toEqual([
      [0.491, 0.025, 0.004],
      [0.251, 0.004, 0.016],
    ]);
  });

  test("given covariances are not taken for those of scaled columns", () =>
    expectRefusal(["cluster", melons, ...start], /covariancesInit is in the columns' own units.*--no-scale/));

  test("DBSCAN with eps 0.11 and 5 rows", async () => {
    const options = ["--algorithm", "dbscan", "--no-scale", ...set("eps=0.11", "minSamples=5")];
    const { steps } = await json("cluster", melons, ...options, "--explain");
    const marked = cells(ofKind(steps, "cores")[0], "row", "core point", "rows within eps");
    expect(marked.filter(([, isCore]) => isCore === "yes").map(([row]) => row)).toEqual([
      3, 5, 6, 8, 9, 13, 14, 18, 19, 24, 25, 28, 29,
    ]);
    expect(marked[7][2]).toBe("6 7 8 18 19");
    expect(ofKind(steps, "cluster")[0].title).toContain("start at row 3,");
    expect(cells(steps.at(-1), "cluster", "members").at(-1)).toEqual(["noise", "11 15"]);
  });
});

describe("Leskovec, Rajaraman and Ullman, Mining of Massive Datasets: PageRank", () => {
  test.each([
    ["spider-trap", 0.8, [9, 13, 25, 13].map((n) => n / 60), [15, 19, 95, 19].map((n) => n / 148)],
    ["four-pages", 1, [9, 5, 5, 5].map((n) => n / 24), [3, 2, 2, 2].map((n) => n / 9)],
  ])("%s", async (name, damping, first, last) => {
    const { steps, converged } = await json(
      "rank",
      `samples/textbook/${name}.txt`,
      ...set(`damping=${damping}`),
      "--explain",
    );
    expect(cells(steps[0], "node", "receives")[1]).toEqual(["B", "A/3 + D/2"]);
    expect(cells(steps[1], "rank").flat()).toEqual(first.map(round));
    expect([converged, cells(steps.at(-1), "rank").flat()]).toEqual([true, last.map(round)]);
  });

  test("says so when undamped ranks go round in a cycle", async () => {
    const cycle = file("cycle.txt", ["A B", "B A", "C A"]);
    const { stdout, stderr } = await orebody(["rank", cycle, ...set("damping=1"), "--explain"]);
    expect(stdout).toMatch(/Round 4 repeats round 2, so the ranks will never settle.*not converged after 4 rounds/s);
    expect(stderr).toContain("any lower damping settles them");
  });
});

describe("Smith, A tutorial on Principal Components Analysis", () => {
  const points = "samples/textbook/pca-ten-points.csv";

  test("the covariance matrix, both eigenvalues and eigenvectors, and the scores", async () => {
    const [, covariance, values, vectors, scores] = (await json("reduce", points, "--no-scale", "--explain")).steps;
    expect(cells(covariance, "x", "y").flat()).toEqual([0.617, 0.615, 0.615, 0.717]);
    expect(cells(values, "variance").flat()).toEqual([1.284, 0.049]);
    expect(cells(vectors, "pc1", "pc2").flat()).toEqual([0.678, 0.735, 0.735, -0.678]);
    expect(cells(scores, "row", "x - mean", "y - mean", "pc1")[0]).toEqual([1, 0.69, 0.49, 0.828]);
  });

  test("scaled, the means are 0 and the matrix holds the correlations", async () => {
    const { steps } = await json("reduce", points, "--explain");
    expect(ofKind(steps, "centre")[0].table.rows.map(([, mean]) => mean)).toEqual([0, 0]);
    expect(cells(ofKind(steps, "covariance")[0], "x", "y").flat()).toEqual([1, 0.926, 0.926, 1]);
    expect(cells(ofKind(steps, "eigenvalues")[0], "eigenvalue").flat()).toEqual([1.926, 0.074]);
  });
});
