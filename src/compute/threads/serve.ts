/** A worker's side of the thread pool: claim a chunk, run it, report, and sleep when none is left. */
import type { MessagePort } from "node:worker_threads";
import { recordError } from "../../data/errors.js";
import { asLimitError } from "../../data/exhaustion.js";
import {
  type ChunkMessage,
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
  type Task,
  type WorkerSetup,
  waitWhile,
} from "./protocol.js";
import { configure } from "./settings.js";

interface Job extends JobMessage {
  runChunk?: (chunk: number, phase: number) => unknown;
}

type Receive = (port: MessagePort) => { message: JobMessage } | undefined;

export function serveChunks({ control, port }: WorkerSetup, tasks: readonly Task[], receive: Receive): never {
  configure({ threads: 1 });
  let jobs: Job[] = [];

  const readAnnouncements = () => {
    for (let next = receive(port); next; next = receive(port)) {
      const { message } = next;
      jobs = [...jobs.filter(({ team }) => team === message.team), message];
    }
  };
  const runChunk = (jobNumber: number, chunk: number, phase: number) => {
    if (!jobs.some(({ job }) => job === jobNumber)) readAnnouncements();
    const job = jobs.find(({ job }) => job === jobNumber);
    const task = tasks.find(({ name }) => name === job?.task);
    if (!job || !task) throw new Error(`The worker has no task "${job?.task}".`);
    job.runChunk ??= task.start(job.input as never);
    return job.runChunk(chunk, phase);
  };
  const post = (message: ChunkMessage) => {
    port.postMessage(message);
    Atomics.add(control, POSTED, 1);
  };

  for (;;) {
    const next = Atomics.load(control, NEXT);
    if (next === Atomics.load(control, END)) {
      waitWhile(control, END, next);
      continue;
    }
    if (!claim(control, next)) continue;
    // The round cannot close while this chunk is unfinished, so its slots hold still.
    const chunk = (next - control[FIRST]) | 0;
    try {
      const result = Atomics.load(control, FAILED) === 0 ? runChunk(control[JOB], chunk, control[PHASE]) : undefined;
      if (result !== undefined) post({ chunk, result });
    } catch (error) {
      Atomics.store(control, FAILED, 1);
      post({ chunk, error: recordError(asLimitError(error)) });
    }
    Atomics.add(control, FINISHED, 1);
    Atomics.notify(control, FINISHED);
  }
}
