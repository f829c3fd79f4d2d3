/** Servers as hosts set them up: few permissions, little memory, small values, and far away. */
import { inspect } from "node:util";
import { Redis } from "ioredis";
import { cart, crossValidate, crossValPredict, gaussianNB, knn } from "orebody";
import { connectQueue, QueueError, startWorker } from "orebody/queue";
import { describe, expect, onTestFinished, test } from "vitest";
import { scratchFiles } from "../cli/support.js";
import { blobs } from "../support/data.js";
import { untimed } from "../validation/support.js";
import { forkWorker, freePort, slowLink, startRedis, urlOf } from "./support.js";

const file = scratchFiles();
const small = blobs();
const megabytes = (size) => blobs({ rows: size * 1250, cols: 100 });
const SOON = { timeout: 20_000 };

/** Tidied in the reverse order of making. */
async function owned(making, ending) {
  const made = await making;
  onTestFinished(() => made[ending]());
  return made;
}

async function ownServer(...settings) {
  const server = await owned(startRedis(...settings), "stop");
  return { ...server, redis: await owned(new Redis(server.url), "disconnect") };
}

const ownWorker = (url, options) => owned(forkWorker(url, options), "kill");
const ownQueue = (url) => owned(connectQueue(url), "close");

async function expectLocalResult(queue, { X, y }) {
  const call = [gaussianNB(), X, y, { cv: 2 }];
  expect(untimed(await queue.crossValidate(...call))).toEqual(untimed(crossValidate(...call)));
}

/** Little data, but 800 bytes of reply for each row. */
async function expectLocalProbabilities(queue, rows) {
  const { X, y } = blobs({ rows, cols: 2, classes: 100 });
  const call = [gaussianNB(), X, y, { method: "predictProba", cv: 2 }];
  const [remote, local] = [await queue.crossValPredict(...call), crossValPredict(...call)];
  expect(Buffer.compare(Buffer.from(remote.data.buffer), Buffer.from(local.data.buffer))).toBe(0);
}

async function expectRefusals(url, message) {
  for (const connect of [connectQueue, startWorker]) {
    const error = await connect(url).then(
      (connection) => connection.close(),
      (thrown) => thrown,
    );
    expect(error).toBeInstanceOf(QueueError);
    expect(error.message).toMatch(message);
    expect(inspect(error)).not.toContain("s3cret");
  }
}

describe("permissions", () => {
  async function userUrl(rules) {
    const { redis, port } = await ownServer();
    await redis.acl("SETUSER", "ann", "on", ">s3cret", "resetchannels", ...rules.split(" "));
    return `redis://ann:s3cret@127.0.0.1:${port}/1`;
  }

  test("no dangerous command, channel or foreign key is needed, and workers are counted", async () => {
    const url = await userUrl("~orebody:* +@all -@dangerous +info");
    const [closed, killed, queue] = await Promise.all([ownWorker(url), ownWorker(url), ownQueue(url)]);
    await expectLocalResult(queue, small);
    await expect.poll(queue.workerCount, SOON).toBe(2);
    await closed.close();
    expect(await queue.workerCount()).toBeLessThan(2);
    await killed.kill();
    await expect.poll(queue.workerCount, SOON).toBe(0);
    expect([closed.count("error"), killed.count("error")]).toEqual([0, 0]);
  });

  test.each(["~* +@all -info", "~other:* +@all", "~* +@all -@scripting", "~* +@all -time"])(
    "%s is named as too few",
    async (rules) => {
      const url = await userUrl(rules);
      const message = /lacks a permission.*\+@all -@dangerous \+info/;
      await expect(owned(startWorker(url), "close")).rejects.toThrow(message);
      await expect(ownQueue(url).then((queue) => expectLocalResult(queue, small))).rejects.toThrow(message);
    },
  );

  test("a wrong or missing password, or a wrong database, is named", async () => {
    const { port, url } = await ownServer();
    await expectRefusals(urlOf(port, "s3cret-typo"), /user name or password is wrong/);
    await expectRefusals(`redis://127.0.0.1:${port}`, /needs a password/);
    await expectRefusals(`${url}/99`, /no database of that number/);
  });
});

test("cluster mode is named", async () => {
  const cluster = ["--cluster-enabled", "yes", "--cluster-port", await freePort()];
  const { url } = await ownServer(...cluster, "--cluster-config-file", file("nodes.conf"));
  for (const database of ["", "/1"]) await expectRefusals(url + database, /with cluster mode turned off/);
});

describe("limits on size", () => {
  test("data and replies may be larger than the server's largest value", async () => {
    const { url } = await ownServer("--proto-max-bulk-len", "1mb", "--client-query-buffer-limit", "1mb");
    const [queue] = await Promise.all([ownQueue(url), ownWorker(url), ownWorker(url)]);
    await expectLocalProbabilities(queue, 8000);
    await expectLocalResult(queue, megabytes(3));
  });

  test.each([
    ["noeviction", /server is full. Raise its maxmemory/],
    ["volatile-lru", /has been full, and its eviction policy, volatile-lru, removed keys/],
    ["allkeys-lru", /has been full, and its eviction policy, allkeys-lru, removed keys/],
  ])("a full server is named, under %s", async (policy, message) => {
    const { url } = await ownServer("--maxmemory", "6mb", "--maxmemory-policy", policy);
    const [queue] = await Promise.all([ownQueue(url), ownWorker(url)]);
    await expect(expectLocalResult(queue, megabytes(8))).rejects.toThrow(message);
    await expect(expectLocalProbabilities(queue, 8000)).rejects.toThrow(message);
    await expectLocalResult(queue, small);
  });
});

describe("a slow link", () => {
  const SLOW = { bytesPerSecond: 4e6, expiryMs: 3000 };
  const drafts = (redis) => redis.keys("orebody:draft:*");

  test("nothing expires during an upload that outlasts the expiry", async () => {
    const { port, url } = await ownServer();
    const link = await owned(slowLink(port, SLOW), "stop");
    const [queue] = await Promise.all([ownQueue(link.url), ownWorker(url)]);
    await expectLocalResult(queue, megabytes(25));
  });

  test("nor during replies that do", async () => {
    const { port, url } = await ownServer();
    const link = await owned(slowLink(port, SLOW), "stop");
    const [queue] = await Promise.all([ownQueue(link.url), ownWorker(url)]);
    await expectLocalProbabilities(queue, 25_000);
  });

  test("an upload survives a dropped connection, and another caller's upload of the same data", async () => {
    const { port, url, redis } = await ownServer();
    const link = await owned(slowLink(port, { bytesPerSecond: 8e6 }), "stop");
    const [queue, other] = await Promise.all([ownQueue(link.url), ownQueue(link.url), ownWorker(url)]);
    const data = megabytes(8);
    const calls = Promise.all([expectLocalResult(queue, data), expectLocalResult(other, data)]);
    await expect.poll(() => drafts(redis), SOON).not.toEqual([]);
    link.cut();
    await calls;
    expect(await drafts(redis)).toEqual([]);
  });

  test("a caller that is cut off in the middle of an upload leaves nothing behind", async () => {
    const { port, url, redis } = await ownServer();
    const link = await owned(slowLink(port, SLOW), "stop");
    const [queue] = await Promise.all([ownQueue(link.url), ownWorker(url)]);
    const { X, y } = megabytes(12);
    const call = queue.crossValidate(knn(), X, y).catch((error) => error);
    await expect.poll(() => drafts(redis), SOON).not.toEqual([]);
    link.stop();
    const left = async () =>
      (await redis.keys("*")).filter((key) => !/^orebody:(workers|jobs:(meta|stalled-check))$/.test(key));
    await expect.poll(left, SOON).toEqual([]);
    expect(await call).toBeInstanceOf(QueueError);
  });
});

describe("a worker that differs from its caller", () => {
  const asBun = `Object.defineProperty(process.versions, "bun", { value: "1.2.3" });`;
  const rounding = "const { exp } = Math; Math.exp = (x) => exp(x) * (1 + Number.EPSILON);";
  const release = `import { createRequire } from "node:module";
    createRequire(process.cwd() + "/")("./package.json").version = "9.9.9";`;

  test.each([
    ["in its arithmetic", asBun + rounding, /worker runs on Bun 1\.2\.3 .* and the caller on Node \d+/],
    ["in its release", release, /worker runs orebody 9\.9\.9 and the caller \d/],
  ])("%s is named before any data is sent", async (_, preload, message) => {
    const { url, redis } = await ownServer();
    const [queue] = await Promise.all([ownQueue(url), ownWorker(url, { preload })]);
    await expect(queue.crossValidate(cart(), small.X, small.y)).rejects.toThrow(message);
    expect(await redis.keys("orebody:data:*")).toEqual([]);
  });

  test("only in its runtime's name is used", async () => {
    const { url } = await ownServer();
    const [queue] = await Promise.all([ownQueue(url), ownWorker(url, { preload: asBun })]);
    await expectLocalResult(queue, small);
  });
});
