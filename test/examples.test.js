import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { json, scratchFiles } from "./cli/support.js";

const file = scratchFiles();

const node = (...args) => promisify(execFile)(process.execPath, ["--import", "tsx", ...args]);
const sideBySide = (...args) => node("examples/side-by-side/run.js", ...args);
const NAMES = readdirSync("examples/from-scratch").map((name) => basename(name, ".ts"));

/** The others get loans.csv, which has an identifier, categories and missing values. */
const SAMPLES = {
  apriori: "baskets.csv",
  "fp-growth": "baskets.csv",
  pagerank: "links.txt",
  "linear-regression": "rents.csv",
  em: "iris.csv",
};

function agreement({ stdout }) {
  const [, same, all] = /They agree on (\d+) of (\d+)/.exec(stdout);
  return same / all;
}

describe.concurrent.each(NAMES)("the plain %s", (name) => {
  test("runs by itself", async () => {
    const { stdout } = await node(`examples/from-scratch/${name}.ts`);
    expect(stdout.trim()).not.toMatch(/^$|NaN/);
  });

  test("runs on a file, and agrees with the library, or says why only mostly", async () => {
    const printed = await sideBySide(name, `samples/${SAMPLES[name] ?? "loans.csv"}`, "--rows", "120");
    expect(printed.stdout).not.toMatch(/NaN|undefined/);
    expect(agreement(printed), printed.stdout).toBeGreaterThanOrEqual(
      printed.stderr.includes("Expect differences") ? 0.7 : 1,
    );
  });
});

describe.concurrent("side by side", () => {
  test("an edit shows, in a copy too", async () => {
    const furthest = readFileSync("examples/from-scratch/knn.ts", "utf8").replace(".slice(0, k)", ".slice(-k)");
    const printed = await sideBySide(file("knn.ts", [furthest]), "samples/iris.csv", "--set", "nNeighbors=3");
    expect(agreement(printed)).toBe(0);
    expect(printed.stdout).toMatch(/differs\n.*Accuracy: 0\.0\d+ from scratch, 0\.9/s);
  });

  test("a new file needs only a fit", async () => {
    const first = file("first.ts", ["export const fit = (rows: number[][], y: string[]) => () => y[0];"]);
    const { stdout } = await sideBySide(first, file("three.csv", ["x;y", "1,5;a", "2,5;a", "3,5;a", "7,5;b", "8,5;b"]));
    expect(stdout).toContain("Accuracy: 0.600 from scratch");
  });

  test.each([
    [["knm", "samples/iris.csv"], /^There is no knm\. The plain versions are adaboost, /],
    [["knn", "samples/iris.csv", "--set", "k=3"], /has no option k\. It takes nNeighbors/],
    [["knn", "samples/rents.csv"], /does classification, but predicting "rent" is regression/],
  ])("refuses %j", async (args, message) => {
    await expect(sideBySide(...args)).rejects.toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
  });
});

test("the service scores records, and says what is wrong with a bad one", async () => {
  await json("train", "samples/iris.csv", "--algorithm", "knn", "--out", file("model.json"));
  const service = spawn(process.execPath, ["examples/service/server.js", file("model.json"), "0"]);
  onTestFinished(() => service.kill());
  const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(await once(service.stdout, "data"));
  const post = async (body) => {
    const response = await fetch(`${address}/predict`, { method: "POST", body });
    return [response.status, await response.json()];
  };
  const flower = { sepal_length: 5, sepal_width: 3.4, petal_length: 1.5, petal_width: 0.2 };
  expect(await post(JSON.stringify(flower))).toEqual([
    200,
    expect.objectContaining({ predictions: ["setosa"], probabilities: [[1, 0, 0]], findings: [] }),
  ]);
  const [, { findings }] = await post(JSON.stringify({ ...flower, sepal_length: "50" }));
  expect(findings).toMatchObject([{ column: "sepal_length", kind: "outOfRange", share: 1 }]);
  expect(await post(JSON.stringify([{ ...flower, petal_width: "thin" }]))).toEqual([
    400,
    { error: expect.stringContaining('"petal_width"') },
  ]);
  expect((await post("{"))[0]).toBe(400);
});
