/** Checks a worker's jobs, runs each on a thread, and replies. A job stops as soon as its caller's lease has gone. */
import type { Job } from "bullmq";
import { OrebodyError, recordError } from "../data/errors.js";
import { BackgroundThread } from "../workflow/validation/background/thread.js";
import { DataCache } from "./data-cache.js";
import { QueueError } from "./failures.js";
import { checkDataset, checkFolds, checkJob, checkTask, type JobData } from "./messages.js";
import type { Assignment } from "./perform.js";
import { checkAlike, type Platform } from "./platform.js";
import { EXPIRY_MS, type Server } from "./server.js";
import { isRunOpen, postReply } from "./store.js";

export interface WorkerEvent {
  readonly kind: "ready" | "fetched" | "started" | "finished" | "dropped" | "error";
  /** One line for a log. It never holds the password. */
  readonly message: string;
}

/** A job that outlives this many workers is probably what is killing them. */
export const MAX_LOST_WORKERS = 3;
const LEASE_CHECK_MS = 500;

type Report = (kind: WorkerEvent["kind"], message: string) => void;

export class JobRunner {
  readonly #server: Server;
  readonly #platform: Platform;
  readonly #threadsPerJob: number;
  readonly #report: Report;
  readonly #cache: DataCache;
  readonly #idle: BackgroundThread[] = [];
  readonly #running = new Set<AbortController>();
  readonly #sweeper = setInterval(() => this.#sweep(), EXPIRY_MS / 4).unref();
  readonly #stopping = new AbortController();

  constructor(server: Server, platform: Platform, threadsPerJob: number, report: Report) {
    this.#server = server;
    this.#platform = platform;
    this.#threadsPerJob = threadsPerJob;
    this.#report = report;
    this.#cache = new DataCache(server, this.#stopping.signal, (hash, bytes) =>
      report("fetched", `Fetched ${hash.slice(0, 12)}, ${bytes} bytes.`),
    );
  }

  async process(job: Job, token?: string): Promise<void> {
    try {
      await this.#answer(checkJob(job.data), job.stalledCounter);
    } catch (error) {
      if (!this.#stopped) throw this.#reported(error);
      await job.moveToWait(token);
      throw new this.#server.bullmq.WaitingError();
    }
  }

  stop(): void {
    this.#stopping.abort();
    clearInterval(this.#sweeper);
    for (const controller of this.#running) controller.abort();
    for (const thread of this.#idle.splice(0)) thread.stop();
  }

  get #stopped(): boolean {
    return this.#stopping.signal.aborted;
  }

  async #answer(job: JobData, lostWorkers: number): Promise<void> {
    const { redis } = this.#server;
    const name = `job ${job.index + 1} of run ${job.run.slice(0, 8)}`;
    if (!(await isRunOpen(redis, job.run))) return;
    if (this.#stopped) throw new QueueError("The worker is closing.");
    const controller = new AbortController();
    const checkLease = async () => (await isRunOpen(redis, job.run).catch(() => true)) || controller.abort();
    const watcher = setInterval(checkLease, LEASE_CHECK_MS);
    const reply = (body: object) => postReply(redis, job.run, { index: job.index, ...body }, controller.signal);
    this.#running.add(controller);
    try {
      this.#checkCanRun(job, lostWorkers);
      const assignment = await this.#assignment(job);
      this.#report("started", `Started ${name}.`);
      await reply({ result: await this.#perform(assignment, controller.signal) });
      this.#report("finished", `Finished ${name}.`);
    } catch (error) {
      if (this.#stopped) throw error;
      if (controller.signal.aborted) this.#report("dropped", `Dropped ${name}, which its caller no longer wants.`);
      else await reply({ error: recordError(this.#reported(error)) });
    } finally {
      clearInterval(watcher);
      this.#running.delete(controller);
    }
  }

  #checkCanRun({ platform }: JobData, lostWorkers: number): void {
    checkAlike(this.#platform, platform);
    if (lostWorkers >= MAX_LOST_WORKERS) {
      throw new QueueError(`${lostWorkers} workers died on the same job, probably for want of memory.`);
    }
  }

  async #assignment(job: JobData): Promise<Assignment> {
    const task = checkTask(job.task);
    const data = await this.#cache.get(task.data, checkDataset);
    if (task.kind === "trees") return { task, data };
    return { task, data, fold: (await this.#cache.get(task.folds, checkFolds))[task.fold] };
  }

  async #perform(assignment: Assignment, signal: AbortSignal): Promise<unknown> {
    const thread = this.#idle.pop() ?? BackgroundThread.start("orebody-queue-thread.js");
    if (!thread) throw new QueueError("A worker cannot start its threads. Run it from the installed package.");
    try {
      return await thread.call(assignment, { signal, threads: this.#threadsPerJob });
    } finally {
      if (thread.alive && !this.#stopped) this.#idle.push(thread);
      else thread.stop();
    }
  }

  #reported(error: unknown): Error {
    const safe = error instanceof OrebodyError ? error : this.#server.explain(error);
    this.#report("error", safe.message);
    return safe;
  }

  /** Idle threads go with the data, since they hold on to it. */
  #sweep(): void {
    if (this.#running.size > 0) return;
    this.#cache.sweep();
    if (this.#cache.isEmpty) for (const thread of this.#idle.splice(0)) thread.stop();
  }
}
