// node bench/slow-upload.js [MEGABYTES] [MEGABYTES_PER_SECOND]: cross-validates through a queue over a slow link.
// Needs redis-server.
import { crossValidate, gaussianNB } from "../dist/index.js";
import { connectQueue } from "../dist/queue.js";
import { forkWorker, slowLink, startRedis } from "../test/queue/support.js";
import { generator } from "./support/data.js";

const COLUMNS = 100;
const PRINT_PEAK = `import { isMainThread } from "node:worker_threads";
  if (isMainThread) process.on("exit", () => console.log("worker: peak", Math.round(process.resourceUsage().maxRSS / 1024), "MB"));`;

const [megabytes = 80, rate = 1] = process.argv.slice(2).map(Number);
const rows = Math.round((megabytes * 1e6) / (COLUMNS * Float64Array.BYTES_PER_ELEMENT));

const server = await startRedis();
const link = await slowLink(server.port, { bytesPerSecond: rate * 1e6 });
const worker = await forkWorker(server.url, { preload: PRINT_PEAK });
const queue = await connectQueue(link.url);
try {
  const { normal } = generator(1);
  const X = { rows, cols: COLUMNS, data: new Float64Array(rows * COLUMNS).map(() => normal()) };
  const call = [gaussianNB(), X, Array.from({ length: rows }, (_, row) => row % 3)];
  const start = performance.now();
  const { scores } = await queue.crossValidate(...call);
  console.log(`${megabytes} MB at ${rate} MB/s: ${((performance.now() - start) / 1000).toFixed(0)} s`);
  console.log(`caller: peak ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`);
  if (String(scores) !== String(crossValidate(...call).scores)) throw new Error("The scores differ from local ones.");
} finally {
  await Promise.all([queue.close(), worker.close()]);
  link.stop();
  await server.stop();
}
