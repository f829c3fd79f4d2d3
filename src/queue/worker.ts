/**
 * A machine that takes jobs from the queue. BullMQ delivers them, and redoes one whose lock is not renewed. Fits run
 * on other threads, so that this one is always free to renew the locks, however long a fit takes.
 */
import * as v from "valibot";
import { threadCount } from "../compute/threads/settings.js";
import { described, integer, type OptionsOf, parseOptions, real } from "../data/options.js";
import { JobRunner, MAX_LOST_WORKERS, type WorkerEvent } from "./job-runner.js";
import { thisPlatform } from "./platform.js";
import { joinRoster } from "./roster.js";
import { connectServer, KEY_PREFIX, QUEUE_NAME } from "./server.js";

export interface QueueWorker {
  /** Stops at once, and hands its unfinished jobs back to the queue. */
  close(): Promise<void>;
}

/** However long its locks last, a worker that is silent for this long no longer counts. */
const LONGEST_SILENCE_MS = 15_000;

const workerOptions = () =>
  v.strictObject({
    /** The jobs to run at once. By default, one for each thread. */
    concurrency: v.optional(integer({ min: 1, max: 256 })),
    /** How long a silent worker keeps a job before another may take it. */
    lockSeconds: v.optional(real({ min: 1, max: 3600 }), 15),
    /** Told what the worker is doing. */
    onEvent: v.optional(
      described(
        v.custom<(event: WorkerEvent) => void>((value) => typeof value === "function"),
        "a function",
      ),
    ),
  });

/** Starts a worker that takes fits from the queue until it is closed. */
export async function startWorker(url: string, options?: OptionsOf<typeof workerOptions>): Promise<QueueWorker> {
  const { concurrency = threadCount(), lockSeconds, onEvent } = parseOptions("startWorker", workerOptions(), options);
  // Once it has connected, a worker waits for its server for ever.
  const server = await connectServer(url, { maxRetriesPerRequest: null });
  const report = (kind: WorkerEvent["kind"], message: string) => onEvent?.({ kind, message });
  let lastTrouble = "";
  const reportTrouble = (error: unknown) => {
    const { message } = server.explain(error);
    if (message !== lastTrouble) report("error", message);
    lastTrouble = message;
  };
  const platform = thisPlatform();
  const lockDuration = Math.round(lockSeconds * 1000);
  // Before any job is taken, so that a caller can tell who sent a reply that it cannot read.
  const leaveRoster = await joinRoster(
    server.redis,
    platform,
    Math.min(lockDuration, LONGEST_SILENCE_MS),
    reportTrouble,
  ).catch((error) => {
    server.redis.disconnect();
    throw server.explain(error);
  });
  const jobs = new JobRunner(server, platform, Math.max(1, Math.floor(threadCount() / concurrency)), report);
  const worker = new server.bullmq.Worker(QUEUE_NAME, (job, token) => jobs.process(job, token), {
    connection: server.redis,
    prefix: KEY_PREFIX,
    concurrency,
    lockDuration,
    stalledInterval: Math.ceil(lockDuration / 2),
    maxStalledCount: MAX_LOST_WORKERS + 1,
    runRetryDelay: 1000,
  });
  worker.on("active", () => {
    lastTrouble = "";
  });
  worker.on("error", reportTrouble);
  const close = async () => {
    const closed = worker.close(server.redis.status !== "ready");
    jobs.stop();
    await Promise.all([closed, leaveRoster()]);
    server.redis.disconnect();
  };
  await worker.waitUntilReady().catch(async (error) => {
    await close();
    throw server.explain(error);
  });
  report("ready", `Waiting for jobs from ${server.address}, ${concurrency} at a time.`);
  return { close };
}
