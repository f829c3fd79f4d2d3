// A bundle in a realm that can compile neither WebAssembly nor JavaScript, and has nothing of Node's.
import { readdirSync, readFileSync } from "node:fs";
import { createContext, runInContext } from "node:vm";
import { build } from "esbuild";
import * as native from "orebody";
import { expect, test, vi } from "vitest";
import { CASES, dataFor, outputsOf } from "../contract/harness.js";
import { blobs } from "../support/data.js";

const files = readdirSync("test/contract/cases").sort();
const contents = `export * from "orebody";
  ${files.map((file, at) => `import cases${at} from "./test/contract/cases/${file}";`).join("\n")}
  export const cases = [${files.map((_, at) => `cases${at}`)}].flat();`;
const stdin = { contents, resolveDir: "." };
const [{ text }] = (await build({ stdin, bundle: true, globalName: "orebody", write: false, logLevel: "error" }))
  .outputFiles;

function openRealm(setUp) {
  const globals = { TextEncoder, TextDecoder, structuredClone, performance };
  const context = createContext(globals, { codeGeneration: { wasm: false, strings: false } });
  return runInContext(`${setUp}; ${text}; orebody`, context);
}

const edge = openRealm("delete globalThis.SharedArrayBuffer");
const sameToTheBit = (actual, expected) => expect(JSON.stringify(actual)).toBe(JSON.stringify(expected));

test.each(CASES.map((subject, at) => ({ ...subject, at })))("$name fits, loads and answers the same", (subject) => {
  const { X, y } = dataFor(subject, { rows: 300 });
  const model = subject.learner.fit(X.slice(0, 150), y.slice(0, 150));
  sameToTheBit(edge.cases[subject.at].learner.fit(X.slice(0, 150), y.slice(0, 150)), model);
  const loaded = edge.loadModel(JSON.stringify(model));
  for (const rows of [X.slice(-1), X]) sameToTheBit(outputsOf(loaded, rows, subject), outputsOf(model, rows, subject));
});

const { X, y } = blobs({ rows: 600, cols: 40 });
const many = blobs({ rows: 2100, cols: 2 }).X;
const long = blobs({ rows: 60, cols: 257, classes: 20, spread: 0.5 }).X;
const baskets = X.map((row) => row.slice(0, 10).flatMap((value, at) => (value > 0 ? [at] : [])));

test.each([
  ["k-means", (library) => library.kMeans({ nClusters: 20, nInit: 1 }).fit(X)],
  ["k-means on long rows", (library) => library.kMeans({ init: long.slice(0, 9) }).fit(long)],
  ["PCA", (library) => library.pca({ nComponents: 3 }).fit(X).transform(X)],
  ["neighbours", (library) => library.nearestNeighbors({ algorithm: "brute" }).fit(X).kneighbors(X)],
  ["a forest", (library) => library.randomForest({ nEstimators: 4, criterion: "entropy" }).fit(X, y)],
  ["contributions", (library) => library.cartRegressor().fit(X, y).contributions(X.slice(0, 5))],
  ["isolation", (library) => library.isolationForest({ nEstimators: 6 }).fit(many).scoreSamples(many)],
  ["itemsets", (library) => library.apriori(baskets, { minSupport: 0.05 })],
])("%s on wider data is the same", (_, work) => sameToTheBit(work(edge), work(native)));

test("a realm with no WebAssembly at all predicts too", () => {
  const { model, queries } = JSON.parse(readFileSync("test/fixtures/models/v1/svm.json", "utf8"));
  const { loadModel } = openRealm("delete globalThis.WebAssembly");
  sameToTheBit(loadModel(model).decisionFunction(queries), native.loadModel(model).decisionFunction(queries));
});

const kernels = Object.entries(import.meta.glob("../../src/compute/kernels/generated/*.ts"));

test.each(kernels)("%s is compiled where it may be, and can be interpreted where not", async (_, load) => {
  const [kernel] = Object.values(await load());
  const compiled = kernel(1).functions;
  expect(Object.isFrozen(compiled), "a compiled instance's exports are frozen").toBe(true);

  vi.resetModules();
  const [fresh] = Object.values(await load());
  vi.stubGlobal("WebAssembly", undefined);
  try {
    const { functions } = fresh(1);
    expect(Object.isFrozen(functions)).toBe(false);
    expect(Object.keys(functions)).toEqual(Object.keys(compiled).filter((name) => name !== "memory"));
  } finally {
    vi.unstubAllGlobals();
  }
});
