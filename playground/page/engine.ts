import type { Greeting, Reply, Request } from "../protocol.js";

/** Most fits end within this time, which is about what starting a new worker costs. */
const GRACE_MS = 400;

/** Gets the newest request answered. Those that it overtakes are dropped, and a long outdated fit is stopped. */
export class Engine {
  readonly #onReply: (reply: Reply, isNewest: boolean) => void;
  readonly #onGreeting: (greeting: Greeting) => void;
  #worker?: Worker;
  #running?: Request;
  #waiting?: Request;
  #deadline?: number;

  constructor(onGreeting: (greeting: Greeting) => void, onReply: (reply: Reply, isNewest: boolean) => void) {
    this.#onGreeting = onGreeting;
    this.#onReply = onReply;
  }

  ask(request: Request): void {
    this.#waiting = request;
    if (!this.#running) this.#sendWaiting();
    else if (request.revision !== this.#running.revision)
      this.#deadline ??= window.setTimeout(() => this.#overtake(), GRACE_MS);
  }

  #sendWaiting(): void {
    clearTimeout(this.#deadline);
    [this.#running, this.#waiting, this.#deadline] = [this.#waiting, undefined, undefined];
    if (!this.#running) return;
    this.#worker ??= this.#start();
    this.#worker.postMessage(this.#running);
  }

  #start(): Worker {
    const worker = new Worker(new URL("../worker/main.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Greeting | Reply>) =>
      "algorithms" in data ? this.#onGreeting(data) : this.#finish(data);
    worker.onerror = ({ message = "its script could not be loaded" }) => {
      this.#stop();
      this.#finish({ notes: [], error: [`The worker stopped: ${message}.`] });
    };
    return worker;
  }

  #finish(reply: Reply): void {
    const [done, next] = [this.#running?.setup, this.#waiting?.setup];
    this.#sendWaiting();
    // While a slider or a pen is moving, a slightly old picture is better than none.
    const isAkin = done?.algorithm === next?.algorithm && done?.file.name === next?.file.name;
    if (!next || isAkin) this.#onReply(reply, !next);
  }

  #overtake(): void {
    this.#stop();
    this.#sendWaiting();
  }

  #stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
