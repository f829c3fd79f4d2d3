import { execFile } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { inspect, promisify } from "node:util";
import { Queue } from "bullmq";
import { Redis } from "ioredis";
import * as orebody from "orebody";
import { connectQueue, QueueError, startWorker } from "orebody/queue";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { thisPlatform } from "../../src/queue/platform.js";
import { Run } from "../../src/queue/store.js";
import { blobs } from "../support/data.js";
import { range, sample, untimed } from "../validation/support.js";
import { forkWorker, freePort, startRedis, urlOf } from "./support.js";

const { autoPipeline, cart, kFold, knn, pipeline, randomForest, randomForestRegressor, standardScaler } = orebody;
const manifest = JSON.parse(readFileSync("package.json", "utf8"));
const { X, y } = await sample("loans");
const rents = await sample("rents");
const big = blobs({ rows: 20_000, cols: 10, spread: 0.2 });
const endless = randomForest({ nEstimators: 5000 });

let server;
let redis;
beforeAll(async () => {
  server = await startRedis();
  redis = new Redis(server.url);
});
afterAll(async () => {
  redis?.disconnect();
  await server?.stop();
});

/** A connection and workers that end with the test. */
async function setUp(workerCount, url = server.url) {
  const workers = await Promise.all(range(workerCount).map(() => forkWorker(url)));
  const queue = await connectQueue(url, { waitForWorkerSeconds: 1 });
  onTestFinished(() => Promise.all([queue.close(), ...workers.map(({ close }) => close())]));
  return { queue, workers };
}

describe("with two workers", () => {
  let queue;
  let workers = [];
  beforeAll(async () => {
    workers = await Promise.all([forkWorker(server.url), forkWorker(server.url)]);
    queue = await connectQueue(server.url);
  });
  afterAll(() => Promise.all([queue?.close(), ...workers.map(({ close }) => close())]));

  test("each fetches the data and the folds once, however many jobs and calls use them", async () => {
    const learners = Object.fromEntries(range(8).map((at) => [at, cart({ maxDepth: at + 1 })]));
    await queue.compareLearners(learners, big.X, big.y);
    await queue.crossValidate(cart(), big.X, big.y);
    expect(await queue.workerCount()).toBe(2);
    expect(workers.map(({ count }) => [count("fetched"), count("started") > 1])).toEqual([
      [2, true],
      [2, true],
    ]);
  });

  test.each([
    ["crossValidate", [autoPipeline(knn())], { cv: kFold(), predictions: true, scoring: "neg_log_loss" }],
    ["compareLearners", [{ tree: cart(), fails: knn() }], { sampleWeight: range(X.rows).map((row) => 1 + (row % 3)) }],
    ["compareLearners", [{ tree: cart(), stump: cart({ maxDepth: 1 }) }], { nRepeats: 2, predictions: "predict" }],
    ["learningCurve", [cart()], { trainSizes: [0.5, 1] }],
    ["validationCurve", [cart()], { paramName: "maxDepth", paramRange: [1, null] }],
    ["gridSearch", [cart(), { maxDepth: [2, null] }], { groups: range(X.rows).map((row) => row % 9) }],
    ["randomSearch", [autoPipeline(orebody.svm()), { C: { min: 0.1, max: 10, log: true } }], { nIter: 3 }],
  ])("%s is the same to the bit as on one machine", async (name, subject, options) => {
    const shares = [];
    const result = await queue[name](...subject, X, y, { ...options, onProgress: (share) => shares.push(share) });
    expect(untimed(result)).toEqual(untimed(Reflect.get(orebody, name)(...subject, X, y, options)));
    expect([shares.length > 1, shares.at(-1)]).toEqual([true, 1]);
  });

  test("inner folds follow the groups and the time order there too", async () => {
    const groups = range(X.rows).map((row) => row % 9);
    for (const [learner, data, options] of [
      [orebody.calibrated(cart({ maxDepth: 3 })), { X, y }, { groups }],
      [orebody.withIntervals(orebody.cartRegressor()), rents, { cv: orebody.timeSeriesSplit({ nSplits: 2 }) }],
    ]) {
      const call = [learner, data.X, data.y, { ...options, predictions: true }];
      expect(untimed(await queue.crossValidate(...call))).toEqual(untimed(orebody.crossValidate(...call)));
    }
    await expect(queue.fit(orebody.calibrated(randomForest()), X, y)).rejects.toThrow(/this is calibrated/);
  });

  test("so are predictions from sparse rows and from text", async () => {
    const sparse = orebody.toSparse(orebody.toFrame(big.X.slice(0, 200)));
    const texts = range(200).map((row) => `word${row % 3} other${row % 7}`);
    for (const [learner, features] of [
      [orebody.bernoulliNB(), sparse],
      [autoPipeline(orebody.multinomialNB()), texts],
    ]) {
      const call = [learner, features, big.y.slice(0, 200), { method: "predictProba" }];
      expect(await queue.crossValPredict(...call)).toEqual(orebody.crossValPredict(...call));
    }
  });

  test.each([
    ["a classifier", randomForest({ nEstimators: 300, oobScore: true, classWeight: "balanced" }), { X, y }],
    ["a regressor", randomForestRegressor({ nEstimators: 7 }), rents],
    ["pipelines", pipeline(standardScaler(), autoPipeline(randomForest({ nEstimators: 5 }))), { X, y }],
  ])("so is a forest: %s", async (_, learner, data) => {
    const options = { sampleWeight: range(data.X.rows).map((row) => row % 4) };
    const model = await queue.fit(learner, data.X, data.y, options);
    expect(model.toJSON()).toEqual(learner.fit(data.X, data.y, options).toJSON());
  });

  test("errors come back with their class, and code is never sent", async () => {
    await expect(queue.crossValidate(knn(), X, y)).rejects.toThrow(orebody.DataError);
    await expect(queue.crossValidate(cart(), X, y, { scoring: () => 1 })).rejects.toThrow(/never code/);
    await expect(queue.crossValidate({ ...cart() }, X, y)).rejects.toThrow(/never code/);
    await expect(queue.fit(cart(), X, y)).rejects.toThrow(/Only a random forest/);
  });

  test("a job that outlasts its lock keeps it, and an abort frees the workers", async () => {
    const before = workers.map(({ count }) => count("started"));
    const dropped = workers.map(({ next }) => next("dropped"));
    const controller = new AbortController();
    const call = queue.crossValidate(endless, big.X, big.y, { cv: kFold({ nSplits: 3 }), signal: controller.signal });
    await Promise.all(workers.map(({ next }) => next("started")));
    const stalls = async () => (await redis.xrange("orebody:jobs:events", "-", "+")).flat(2).includes("stalled");
    await new Promise((resolve) => setTimeout(resolve, 3000));
    expect(await stalls()).toBe(false);
    controller.abort("enough");
    await expect(call).rejects.toBe("enough");
    await Promise.all(dropped);
    expect(workers.map(({ count }) => count("started"))).toEqual(before.map((count) => count + 1));
  });

  const frame = (data, columns) => ({ rows: 2, cols: 1, data, schema: { width: 1, named: false, columns } });
  const sound = { X: frame(Float64Array.of(0, 1)), y: Int32Array.of(0, 1), classes: ["a", "b"] };
  test.each([
    ["an unknown learner", { task: { learner: { $learner: "constructor", options: {} } } }, /no built-in learner/],
    ["a learner that is text", { task: { learner: "cart()" } }, /names no built-in learner/],
    ["a bad option", { task: { learner: { $learner: "cart", options: { maxDepth: -1 } } } }, /maxDepth must be/],
    ["an unknown score", { task: { scoring: "constructor" } }, /no classification score/],
    ["an extra field", { task: { script: "1" } }, /task that is not valid at script/],
    ["a fold that does not exist", { task: { fold: 9 } }, /rows that the data does not have/],
    ["data that is not there", { task: { data: "0".repeat(64) } }, /expired or been damaged/],
    ["a label out of range", { data: { y: Int32Array.of(0, 2) } }, /dataset that is not valid/],
    ["a matrix of the wrong size", { data: { X: frame(Float64Array.of(0)) } }, /dataset that is not valid/],
    ["another release", { platform: { release: "0.0.0" } }, /Install the same release/],
    ["another runtime", { platform: { runtime: "Bun 1", fingerprint: "" } }, /on Node .* and the caller on Bun 1/],
  ])("a worker refuses %s", async (_, change, message) => {
    const inputs = [{ ...sound, ...change.data }, [{ train: Int32Array.of(0), test: Int32Array.of(1) }]];
    const run = new Run({ redis }, inputs);
    const { signal } = new AbortController();
    await run.open();
    await run.upload(signal);
    const [data, folds] = run.hashes;
    const task = { kind: "trial", learner: { $learner: "cart", options: {} }, data, folds, fold: 0, ...change.task };
    const jobs = new Queue("jobs", { connection: redis, prefix: "orebody" });
    await jobs.add(
      "trial",
      { platform: { ...thisPlatform(), ...change.platform }, run: run.id, index: 0, task },
      { removeOnComplete: true },
    );
    await jobs.close();
    const nextError = async () => (await run.replies.arrivals(signal).next()).value?.value.error.message;
    await expect.poll(nextError, { timeout: 30_000 }).toMatch(message);
  });

  test("equal data has one hash, however the engine holds its numbers", () => {
    const asDoubles = [0.5, 1, 2].slice(1);
    const hashes = new Run(
      { redis },
      [[1, 2], asDoubles, [1, 3]].map((classes) => ({ classes })),
    ).hashes;
    expect([hashes[1] === hashes[0], hashes[2] === hashes[0]]).toEqual([true, false]);
  });

  test("all data on the server expires, and no job is left", async () => {
    const keys = await redis.keys("orebody:*");
    const lasting = [];
    for (const key of keys) if ((await redis.pttl(key)) === -1) lasting.push(key);
    expect(keys.some((key) => key.startsWith("orebody:data:"))).toBe(true);
    await expect.poll(() => redis.keys("orebody:jobs:*-*-*")).toEqual([]);
    expect(lasting.filter((key) => !key.startsWith("orebody:jobs:"))).toEqual([]);
  });
});

describe("when things go wrong", () => {
  const call = [randomForest({ nEstimators: 10 }), big.X, big.y, { cv: 4 }];

  test.each(["kill", "close"])("the job of a worker that meets %s is redone", async (ending) => {
    const {
      queue,
      workers: [victim, survivor],
    } = await setUp(2);
    const result = queue.crossValidate(...call);
    await victim.next("started");
    await victim[ending]();
    expect(untimed(await result)).toEqual(untimed(orebody.crossValidate(...call)));
    await expect.poll(() => [victim.count("finished"), survivor.count("finished")]).toEqual([0, 4]);
  });

  test("a queue with no workers says so, at the start or part of the way through", async () => {
    const {
      queue,
      workers: [only],
    } = await setUp(1);
    const result = queue.crossValidate(endless, big.X, big.y).catch((error) => error);
    await only.next("started");
    await only.kill();
    expect((await result).message).toMatch(/has no workers. Start one with/);
    await expect(queue.crossValidate(cart(), X, y)).rejects.toThrow(/has no workers/);
  });

  test("a worker on another database does not count", async () => {
    await setUp(1, `${server.url}/3`);
    const { queue } = await setUp(0);
    expect(await queue.workerCount()).toBe(0);
  });

  test.each([
    ["dies", (own) => own.stop(), /Cannot use the queue at redis:\/\/127.0.0.1/],
    ["is emptied", (own) => new Redis(own.url).pipeline().flushall().quit().exec(), /lost some jobs/],
  ])("a server that %s ends the call, and the worker can still close", async (_, harm, message) => {
    const own = await startRedis();
    onTestFinished(own.stop);
    const {
      queue,
      workers: [worker],
    } = await setUp(1, own.url);
    const result = queue.crossValidate(endless, big.X, big.y).catch((error) => error);
    await worker.next("started");
    await harm(own);
    expect((await result).message).toMatch(message);
    await worker.close();
    expect(inspect(worker.log)).not.toContain("s3cret");
  });

  test("closing the connection rejects the calls that are running", async () => {
    const {
      queue,
      workers: [worker],
    } = await setUp(1);
    const result = queue.crossValidate(endless, big.X, big.y).catch((error) => error);
    await worker.next("started");
    await queue.close();
    expect((await result).message).toBe("The queue was closed.");
    expect(inspect(queue, { depth: 9, showHidden: true })).not.toContain("s3cret");
  });

  test.concurrent.for([connectQueue, startWorker])(
    "a bad URL or server is a clear error without the password (%#)",
    async (connect, context) => {
      const silent = createServer(() => {})
        .listen(0, "127.0.0.1")
        .unref();
      context.onTestFinished(() => void silent.close());
      await once(silent, "listening");
      const cases = [
        [urlOf(await freePort()), QueueError, /Cannot use the queue at redis:\/\/127.0.0.1:\d+: .*ECONNREFUSED/],
        [urlOf(server.port, "s3cret but wrong"), QueueError, /WRONGPASS/],
        [urlOf(silent.address().port), QueueError, /no answer/],
        [`redis://127.0.0.1:${server.port}/s3cret@127.0.0.1`, orebody.OptionError, /Percent-encode/],
        [`http://:s3cret@127.0.0.1:${server.port}`, orebody.OptionError, /has the form redis:/],
        [undefined, orebody.OptionError, /has the form redis:/],
      ];
      for (const [url, ErrorClass, message] of cases) {
        const error = await connect(url).catch((thrown) => thrown);
        expect(error).toBeInstanceOf(ErrorClass);
        expect(error.message).toMatch(message);
        expect(inspect(error, { depth: 9 })).not.toContain("s3cret");
      }
    },
  );

  test("without the optional packages, the message says what to install", async () => {
    const folder = mkdtempSync(join(tmpdir(), "orebody-queue-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    for (const path of ["dist", "package.json"]) cpSync(path, join(folder, path), { recursive: true });
    for (const name of Object.keys(manifest.dependencies)) {
      const link = join(folder, "node_modules", name);
      mkdirSync(dirname(link), { recursive: true });
      symlinkSync(resolve("node_modules", name), link);
    }
    const program = `import { connectQueue } from "orebody/queue"; await connectQueue(${JSON.stringify(server.url)});`;
    const run = promisify(execFile)(process.execPath, ["--input-type=module", "-e", program], { cwd: folder });
    await expect(run).rejects.toThrow(/npm install bullmq ioredis/);
  });
});
