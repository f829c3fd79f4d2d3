// A service's own tests. Under Jest, whatever Node's modules and threads make belongs to another realm.
const { createReadStream, mkdtempSync, readFileSync } = require("node:fs");
const { join } = require("node:path");
const { deserialize, serialize } = require("node:v8");
const { gzipSync } = require("node:zlib");

const foreign = (value) => deserialize(serialize(value));
const json = (value) => JSON.parse(JSON.stringify(value));
const IRIS = "node_modules/orebody/samples/iris.csv";

module.exports = (orebody, files, report) => {
  const { autoPipeline, cart, configure, kMeans, knn, loadModel, randomForest, svm, Table, threadStats } = orebody;
  const iris = async () => {
    const table = await files.readTable(IRIS);
    return [table.drop("species"), table.column("species")];
  };
  afterEach(() => configure({ threads: undefined, forceThreads: false }));

  test("every saved model loads and predicts as recorded", () => {
    const fixtures = JSON.parse(readFileSync("fixtures.json", "utf8")).filter(({ answers }) => answers.predict);
    expect(fixtures.length).toBeGreaterThan(30);
    for (const { model, queries, answers } of fixtures) {
      const close = ([value]) => (typeof value === "number" ? expect.closeTo(value, 8) : value);
      expect([...loadModel(model).predict(queries)]).toEqual(answers.predict.map(close));
    }
  });

  test("files are read from a path, a Buffer, a stream and gzip", async () => {
    const bytes = readFileSync(IRIS);
    for (const source of [IRIS, bytes, createReadStream(IRIS), gzipSync(bytes)]) {
      expect((await files.readTable(source)).rows).toBe(150);
    }
    await expect(files.readTable("absent.csv")).rejects.toThrow(orebody.FileError);
  });

  // The libraries for these two need web globals that jsdom hides.
  const testOutsideJsdom = typeof window === "undefined" ? test : test.skip;

  testOutsideJsdom("Japanese text is decoded", async () => {
    expect(await files.readText(Buffer.from([0x93, 0xfa, 0x96, 0x7b]), { encoding: "shift_jis" })).toBe("日本");
  });

  testOutsideJsdom("a workbook is read", async () => {
    const { columns } = await files.readTable("staff.xlsx");
    expect(json(columns)).toEqual(JSON.parse(readFileSync("staff.json", "utf8")));
  });

  test("a model is written and read back", async () => {
    const [X, y] = await iris();
    const model = autoPipeline(svm()).fit(X, y);
    const path = join(mkdtempSync("saved-"), "model.json");
    await files.writeModel(path, model);
    expect((await files.readModel(path)).predict(X)).toEqual(model.predict(X));
  });

  test("arrays, dates and maps may come from Node's realm", () => {
    const matrix = { rows: 4, cols: 1, data: Float64Array.of(1, 2, 8, 9) };
    const y = ["a", "a", "b", "b"];
    const classWeight = new Map([["a", 5]]);
    const fitted = (X, weights) => json(cart({ classWeight: weights }).fit(X, y));
    expect(fitted(foreign(matrix), foreign(classWeight))).toEqual(fitted(matrix, classWeight));
    expect(json(knn({ nNeighbors: 1 }).fit(foreign(matrix), y))).toEqual(json(knn({ nNeighbors: 1 }).fit(matrix, y)));
    const records = [{ day: new Date(0) }, { day: new Date(86_400_000) }];
    expect(json(Table.fromRecords(foreign(records)).columns)).toEqual(json(Table.fromRecords(records).columns));
  });

  test("threads give the same models", async () => {
    const [X, y] = await iris();
    const models = () =>
      json([randomForest({ nEstimators: 8 }).fit(X, y), svm().fit(X, y), kMeans({ nClusters: 3 }).fit(X)]);
    const alone = models();
    configure({ threads: 2, forceThreads: true });
    expect(models()).toEqual(alone);
    expect(threadStats().chunksRunByWorkers).toBeGreaterThan(0);
  }, 60_000);

  test("async calls give the same results, and errors of the same class", async () => {
    const [X, y] = await iris();
    const learner = autoPipeline(randomForest({ nEstimators: 8 }));
    expect(json(await orebody.fitAsync(learner, X, y))).toEqual(json(learner.fit(X, y)));
    expect((await orebody.crossValidateAsync(cart(), X, y)).mean).toBe(orebody.crossValidate(cart(), X, y).mean);
    await expect(orebody.fitAsync(cart(), X, ["a"])).rejects.toThrow(orebody.DataError);
  }, 60_000);

  test("a tree is drawn", async () => {
    expect(report.treeToSvg(cart().fit(...(await iris())))).toContain("<svg");
  });
};
