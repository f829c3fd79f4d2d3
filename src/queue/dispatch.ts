/** The caller's side of a run: post a job for each task, and wait for the replies without ever waiting in vain. */
import { setTimeout as sleep } from "node:timers/promises";
import type { Queue } from "bullmq";
import { OrebodyError, restoreError } from "../data/errors.js";
import type { Controls } from "../workflow/validation/background/thread.js";
import { QueueError } from "./failures.js";
import { checkReply, type JobData, type QueueTask } from "./messages.js";
import { checkAlike, type Platform, thisPlatform } from "./platform.js";
import { liveWorkers } from "./roster.js";
import { KEY_PREFIX, QUEUE_NAME, type Server } from "./server.js";
import { Run } from "./store.js";

const POLL_MS = 15;
const CHECK_MS = 500;
const JOBS_PER_POST = 500;

type TasksOf = (hashes: string[]) => QueueTask[];

export class Dispatcher {
  readonly #server: Server;
  readonly #queue: Queue<JobData>;
  readonly #workerWaitMs: number;
  readonly #platform = thisPlatform();
  readonly #closing = new AbortController();
  readonly #runs = new Set<Promise<unknown>>();

  constructor(server: Server, workerWaitMs: number) {
    const defaultJobOptions = { attempts: 2, removeOnComplete: true, removeOnFail: true };
    const options = { connection: server.redis, prefix: KEY_PREFIX, defaultJobOptions };
    this.#server = server;
    this.#workerWaitMs = workerWaitMs;
    // A connection error reaches the caller through the command that it fails.
    this.#queue = new server.bullmq.Queue<JobData>(QUEUE_NAME, options).on("error", () => {});
  }

  async workerCount(): Promise<number> {
    return (await this.#workers()).length;
  }

  /** Stores each of `inputs`, makes tasks from their hashes, and returns the tasks' results in order. */
  async run(inputs: readonly unknown[], tasksOf: TasksOf, controls: Controls): Promise<unknown[]> {
    const signals = [this.#closing.signal, ...(controls.signal ? [controls.signal] : [])];
    for (const signal of signals) signal.throwIfAborted();
    const run = this.#run(new Run(this.#server, inputs), tasksOf, signals, controls.onProgress);
    this.#runs.add(run);
    return run.finally(() => this.#runs.delete(run));
  }

  async close(): Promise<void> {
    this.#closing.abort(new QueueError("The queue was closed."));
    await Promise.allSettled(this.#runs);
    await this.#queue.close();
    this.#server.redis.disconnect();
  }

  async #run(run: Run, tasksOf: TasksOf, signals: AbortSignal[], onProgress: Controls["onProgress"]) {
    const ending = new AbortController();
    const signal = AbortSignal.any([...signals, ending.signal]);
    const jobs = tasksOf(run.hashes).map((task, index) => ({
      name: task.kind,
      data: { platform: this.#platform, run: run.id, index, task },
      opts: { jobId: `${run.id}-${index}` },
    }));
    const results = new Map<number, unknown>();
    let posted = 0;
    try {
      await this.#explained(run.open());
      this.#keepAlive(run, signal).catch((error) => ending.abort(error));
      await this.#awaitWorker(signal);
      await this.#explained(run.upload(signal), signal);
      while (posted < jobs.length) {
        const batch = jobs.slice(posted, posted + JOBS_PER_POST);
        posted += batch.length;
        await this.#explained(this.#queue.addBulk(batch));
      }
      await this.#collect(run, jobs.length, results, signal, onProgress);
      return jobs.map((_, index) => results.get(index));
    } finally {
      ending.abort();
      // Workers drop the jobs of a run with no lease, so nothing depends on this tidying.
      const unfinished = jobs.slice(0, posted).filter((_, index) => !results.has(index));
      const tidy = () => [run.close(), ...unfinished.map(({ opts }) => this.#queue.remove(opts.jobId))];
      if (this.#server.redis.status === "ready") await Promise.allSettled(tidy());
    }
  }

  /** Runs beside everything else, so that nothing expires however long an upload or a reply takes. */
  async #keepAlive(run: Run, signal: AbortSignal): Promise<never> {
    do await sleep(CHECK_MS, undefined, { signal });
    while (await this.#explained(run.renew()));
    throw await this.#lostJobs();
  }

  async #collect(
    run: Run,
    count: number,
    results: Map<number, unknown>,
    signal: AbortSignal,
    onProgress: Controls["onProgress"],
  ): Promise<void> {
    for (let checkedAt = Date.now(); results.size < count; await sleep(POLL_MS)) {
      const isDue = Date.now() - checkedAt >= CHECK_MS;
      if (isDue) checkedAt = Date.now();
      // Asked before reading, since a job replies before it leaves the queue.
      const mayBeWorking = !isDue || (await this.#hasJobs());
      for await (const { index, result, error } of this.#replies(run, signal)) {
        if (error) throw error.name === "QueueError" ? new QueueError(error.message) : restoreError(error);
        if (index >= count || results.has(index)) continue; // A job that was wrongly thought lost replies twice.
        results.set(index, result);
        onProgress?.(results.size / count);
        if (results.size === count) return;
      }
      if (!mayBeWorking) throw await this.#lostJobs();
      if (isDue) await this.#awaitWorker(signal);
    }
  }

  async *#replies(run: Run, signal: AbortSignal) {
    try {
      for await (const { value } of run.replies.arrivals(signal)) yield checkReply(value);
    } catch (error) {
      // Another runtime's reply cannot be read, even the one that says so.
      if (error instanceof QueueError && !signal.aborted) await this.#hasWorker();
      throw this.#safe(error, signal);
    }
  }

  async #hasJobs(): Promise<boolean> {
    return (await this.#explained(this.#queue.getJobCountByTypes("waiting", "active", "delayed"))) > 0;
  }

  #lostJobs(): Promise<QueueError> {
    return this.#server.explainLoss(`The queue at ${this.#server.address} lost some jobs. Run the call again.`);
  }

  #workers(): Promise<Platform[]> {
    return this.#explained(liveWorkers(this.#server.redis));
  }

  /** Throws if any worker could give other results than this machine would. */
  async #hasWorker(): Promise<boolean> {
    const workers = await this.#workers();
    for (const worker of workers) checkAlike(worker, this.#platform);
    return workers.length > 0;
  }

  async #awaitWorker(signal: AbortSignal): Promise<void> {
    for (const start = Date.now(); !(await this.#hasWorker()); await sleep(10 * POLL_MS)) {
      signal.throwIfAborted();
      if (Date.now() - start < this.#workerWaitMs) continue;
      const remedy = `Start one with: orebody worker --queue URL (release ${this.#platform.release}).`;
      throw await this.#server.explainLoss(`The queue at ${this.#server.address} has no workers. ${remedy}`);
    }
  }

  #explained<T>(command: Promise<T>, signal?: AbortSignal): Promise<T> {
    return command.catch((error) => Promise.reject(this.#safe(error, signal)));
  }

  #safe(error: unknown, signal?: AbortSignal): unknown {
    return error instanceof OrebodyError || error === signal?.reason ? error : this.#server.explain(error);
  }
}
