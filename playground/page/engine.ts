import type { Greeting, Progress, Reply, Request, Said } from "../protocol.js";

/** Most fits end within this time, which is about what starting a new worker costs. */
const GRACE_MS = 400;

interface Listener {
  greet(greeting: Greeting): void;
  /** Only of the newest request. */
  progress(progress: Progress): void;
  reply(reply: Reply, isNewest: boolean): void;
}

/** Whether one request's results can stand in for the other's for a moment, as while a slider or a pen is moving. */
export function areAkin({ setup: one }: Request, { setup: other }: Request): boolean {
  const isSameData = one.origin === "board" ? one.file.name === other.file.name : one.edition === other.edition;
  return isSameData && one.algorithm === other.algorithm && one.choices.target === other.choices.target;
}

/** Gets the newest request answered. Those that it overtakes are dropped, and a long outdated fit is stopped. */
export class Engine {
  readonly #listener: Listener;
  #worker?: Worker;
  #running?: Request;
  #waiting?: Request;
  #deadline?: number;
  #soFar?: Reply;

  constructor(listener: Listener) {
    this.#listener = listener;
    this.#worker = this.#start();
  }

  ask(request: Request): void {
    this.#waiting = request;
    if (!this.#running) this.#sendWaiting();
    else if (request.revision !== this.#running.revision)
      this.#deadline ??= window.setTimeout(() => this.#overtake(), GRACE_MS);
  }

  /** Ends the work, and replies with what had been found. */
  cancel(reason: Said): void {
    const soFar = this.#waiting && this.#waiting.revision !== this.#running?.revision ? undefined : this.#soFar;
    this.#waiting = undefined;
    this.#overtake();
    this.#listener.reply({ notes: [], ...soFar, error: [...reason, " ", { option: "retry", value: true }] }, true);
  }

  #sendWaiting(): void {
    clearTimeout(this.#deadline);
    [this.#running, this.#waiting, this.#deadline, this.#soFar] = [this.#waiting, undefined, undefined, undefined];
    if (!this.#running) return;
    this.#worker ??= this.#start();
    this.#worker.postMessage(this.#running);
  }

  #start(): Worker {
    const worker = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Greeting | Progress | Reply>) => {
      if (worker !== this.#worker) return;
      if ("algorithms" in data) return this.#listener.greet(data);
      if (!("stage" in data)) return this.#finish(data);
      this.#soFar = data.soFar ?? this.#soFar;
      if (!this.#waiting) this.#listener.progress(data);
    };
    worker.onerror = ({ message = "its script could not be loaded" }) =>
      this.cancel([`The worker stopped: ${message}.`]);
    worker.onmessageerror = () => this.cancel(["The worker's reply could not be read."]);
    return worker;
  }

  #finish(reply: Reply): void {
    const [done, next] = [this.#running, this.#waiting];
    this.#sendWaiting();
    if (!next || (done && areAkin(done, next))) this.#listener.reply(reply, !next);
  }

  #overtake(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#sendWaiting();
  }
}
