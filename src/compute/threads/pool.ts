/**
 * The caller's side of the thread pool. The caller claims chunks beside its workers and never waits for one to start.
 * A blocked thread cannot see a worker die, so a supervisor thread owns the workers and raises WORKER_DIED. No chunk
 * ever runs twice, which lets chunks update shared arrays in place.
 */

import type { MessagePort, Worker } from "node:worker_threads";
import { OrebodyError, restoreError } from "../../data/errors.js";
import { asLimitError } from "../../data/exhaustion.js";
import { say, setting } from "../../data/message.js";
import {
  type ChunkMessage,
  CONTROL_SLOTS,
  claim,
  END,
  FAILED,
  FINISHED,
  FIRST,
  JOB,
  type JobMessage,
  NEXT,
  PHASE,
  POSTED,
  type SupervisorSetup,
  WORKER_DIED,
  waitWhile,
} from "./protocol.js";
import { configuration, nodeModules, workerFile } from "./settings.js";
import { SharedMemory } from "./shared-memory.js";

type Threads = typeof import("node:worker_threads");

export interface Round<Result> {
  readonly job: number;
  readonly chunks: number;
  readonly phase: number;
  readonly runChunk: (chunk: number) => Result;
  readonly onProgress?: (share: number) => void;
}

/** Idle workers and their shared memory are released after this long. */
const IDLE_MS = 10_000;
const POLL_MS = 50;

let chunksRunByWorkers = 0;

/** Shows that threads really ran, since the caller silently does all the work when they cannot. */
export function threadStats(): { chunksRunByWorkers: number } {
  return { chunksRunByWorkers };
}

export class Pool {
  readonly threads: number;
  readonly memory = new SharedMemory();
  readonly #node: Threads;
  readonly #control = new Int32Array(new SharedArrayBuffer(CONTROL_SLOTS * Int32Array.BYTES_PER_ELEMENT));
  readonly #ports: MessagePort[];
  readonly #supervisor: Worker;
  readonly #idleTimer = setTimeout(() => this.stop(), IDLE_MS).unref();
  #stopped = false;

  /** Undefined where there are no workers to be had. */
  static start(threads: number): Pool | undefined {
    const [supervisorUrl, workerUrl] = [workerFile("orebody-supervisor.js"), workerFile("orebody-worker.js")];
    const node = nodeModules()?.threads;
    const permitted = globalThis.process?.permission?.has("worker") ?? true;
    return node && supervisorUrl && workerUrl && permitted
      ? new Pool(node, threads, supervisorUrl, workerUrl)
      : undefined;
  }

  private constructor(node: Threads, threads: number, supervisorUrl: URL, workerUrl: URL) {
    const channels = Array.from({ length: threads - 1 }, () => new node.MessageChannel());
    const ports = channels.map(({ port2 }) => port2);
    const workerData: SupervisorSetup = { control: this.#control, ports, workerUrl: workerUrl.href };
    this.threads = threads;
    this.#node = node;
    this.#ports = channels.map(({ port1 }) => port1);
    this.#supervisor = new node.Worker(supervisorUrl, { workerData, transferList: ports, execArgv: [] });
    this.#supervisor.on("error", () => this.stop()).unref();
  }

  get usable(): boolean {
    return !this.#stopped && Atomics.load(this.#control, WORKER_DIED) === 0;
  }

  announce(message: JobMessage): void {
    for (const port of this.#ports) port.postMessage(message);
  }

  run<Result>({ job, chunks, phase, runChunk, onProgress }: Round<Result>): Result[] {
    const control = this.#control;
    const results = new Array<Result>(chunks);
    const errors = new Map<number, unknown>();
    const first = this.#open(job, chunks, phase);
    if (configuration().forceThreads && chunks > 0) this.#waitUntil(NEXT, (next) => next !== first);
    chunksRunByWorkers += chunks;
    for (let next = Atomics.load(control, NEXT); next !== control[END]; next = Atomics.load(control, NEXT)) {
      if (!claim(control, next)) continue;
      const chunk = (next - first) | 0;
      chunksRunByWorkers--;
      try {
        if (Atomics.load(control, FAILED) === 0) results[chunk] = runChunk(chunk);
        onProgress?.((Atomics.load(control, FINISHED) + 1) / chunks);
      } catch (error) {
        Atomics.store(control, FAILED, 1);
        errors.set(chunk, asLimitError(error));
      }
      Atomics.add(control, FINISHED, 1);
    }
    this.#waitUntil(FINISHED, (finished) => finished === chunks);
    if (Atomics.load(control, POSTED) > 0) this.#collect(results, errors);
    if (errors.size > 0) throw errors.get(Math.min(...errors.keys()));
    return results;
  }

  /** Ends a team's use of the pool. */
  release(): void {
    this.memory.returnAll();
    this.#idleTimer.refresh();
  }

  stop(): void {
    this.#stopped = true;
    clearTimeout(this.#idleTimer);
    for (const port of this.#ports) port.close();
    void this.#supervisor.terminate();
    this.memory.forget();
  }

  #open(job: number, chunks: number, phase: number): number {
    const control = this.#control;
    const first = control[END];
    control[FINISHED] = control[POSTED] = control[FAILED] = 0;
    control[FIRST] = first;
    control[JOB] = job;
    control[PHASE] = phase;
    Atomics.store(control, END, (first + chunks) | 0); // Last, since it is what workers watch.
    Atomics.notify(control, END);
    return first;
  }

  #waitUntil(slot: number, reached: (value: number) => boolean): void {
    for (let value = Atomics.load(this.#control, slot); !reached(value); value = Atomics.load(this.#control, slot)) {
      if (!this.usable) {
        this.stop();
        throw new OrebodyError(
          say`A worker thread stopped, probably out of memory. Try ${setting("threads", 1, "configure")}.`,
        );
      }
      waitWhile(this.#control, slot, value, slot === NEXT ? 1 : POLL_MS);
    }
  }

  #collect<Result>(results: Result[], errors: Map<number, unknown>): void {
    for (const port of this.#ports) {
      for (let next = this.#node.receiveMessageOnPort(port); next; next = this.#node.receiveMessageOnPort(port)) {
        const message: ChunkMessage = next.message;
        if ("error" in message) errors.set(message.chunk, restoreError(message.error));
        else results[message.chunk] = message.result as Result;
      }
    }
  }
}
