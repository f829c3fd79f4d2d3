/**
 * What is kept on the server beside the jobs. All of it expires, so a caller that dies leaves no data behind.
 *
 *   orebody:data:HASH     a dataset or its folds, under the SHA-256 of its content
 *   orebody:draft:ID:HASH the same, while a run uploads it
 *   orebody:run:ID        a lease, which says that the caller is still waiting
 *   orebody:replies:ID    the workers' replies, in order of arrival
 */
import { createHash, randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { QueueError } from "./failures.js";
import { cut, Receiver, sendValue } from "./pieces.js";
import { EXPIRY_MS, KEY_PREFIX, type Server } from "./server.js";

const dataKey = (hash: string) => `${KEY_PREFIX}:data:${hash}`;
const draftKey = (run: string, hash: string) => `${KEY_PREFIX}:draft:${run}:${hash}`;
const leaseKey = (run: string) => `${KEY_PREFIX}:run:${run}`;
const repliesKey = (run: string) => `${KEY_PREFIX}:replies:${run}`;

const DATA_LOST = "The data on the queue's server has expired or been damaged. Run the call again.";

/** Of the content, since V8 serialises equal values differently as it changes how it stores numbers and arrays. */
function hashOf(value: unknown): string {
  const hash = createHash("sha256");
  const outline = JSON.stringify([value], (_, item: unknown) => {
    if (typeof item === "number" && !Number.isFinite(item)) return { number: String(item) };
    if (!ArrayBuffer.isView(item)) return item;
    for (const piece of cut(new Uint8Array(item.buffer, item.byteOffset, item.byteLength))) hash.update(piece);
    return { array: item.constructor.name, bytes: item.byteLength };
  });
  return hash.update(outline).digest("hex");
}

/** A caller's keys for one run. */
export class Run {
  readonly id = randomUUID();
  /** Of the inputs, in order. */
  readonly hashes: string[];
  readonly replies: Receiver;
  readonly #server: Server;
  readonly #inputs: readonly unknown[];

  constructor(server: Server, inputs: readonly unknown[]) {
    this.#server = server;
    this.#inputs = inputs;
    this.hashes = inputs.map(hashOf);
    this.replies = new Receiver(server.redis, repliesKey(this.id));
  }

  async open(): Promise<void> {
    await this.#server.redis.set(leaseKey(this.id), "", "PX", EXPIRY_MS);
  }

  /** Sends each input that the server does not have. */
  async upload(signal: AbortSignal): Promise<void> {
    const { redis, explainLoss } = this.#server;
    for (const [at, hash] of this.hashes.entries()) {
      if (await redis.pexpire(dataKey(hash), EXPIRY_MS)) continue;
      const draft = draftKey(this.id, hash);
      await sendValue(redis, draft, this.#inputs[at], signal);
      // Another run may have got there first, and workers may be part of the way through its copy.
      await redis.renamenx(draft, dataKey(hash)).catch(async (error) => {
        throw /no such key/.test(error.message) ? await explainLoss(DATA_LOST) : error;
      });
      await redis.del(draft);
    }
  }

  /** False if the lease has already gone. It is written anew, so that a server too full for replies says so here. */
  async renew(): Promise<boolean> {
    const { redis } = this.#server;
    const [leased] = await Promise.all([
      redis.set(leaseKey(this.id), "", "PX", EXPIRY_MS, "XX"),
      ...[...this.#ownKeys(), ...this.hashes.map(dataKey)].map((key) => redis.pexpire(key, EXPIRY_MS)),
    ]);
    return leased !== null;
  }

  /** The data is left to expire, since another run may want it. */
  async close(): Promise<void> {
    await this.#server.redis.del(leaseKey(this.id), ...this.#ownKeys());
  }

  #ownKeys(): string[] {
    return [repliesKey(this.id), ...this.hashes.map((hash) => draftKey(this.id, hash))];
  }
}

export async function getData({ redis, explainLoss }: Server, hash: string, signal: AbortSignal) {
  try {
    for await (const data of new Receiver(redis, dataKey(hash)).arrivals(signal)) {
      if (hashOf(data.value) === hash) return data;
    }
  } catch (error) {
    if (!(error instanceof QueueError)) throw error;
  }
  await redis.del(dataKey(hash)); // Or the next attempt would trust it and upload nothing.
  throw await explainLoss(DATA_LOST);
}

export async function isRunOpen(redis: Redis, run: string): Promise<boolean> {
  return (await redis.exists(leaseKey(run))) === 1;
}

export function postReply(redis: Redis, run: string, reply: unknown, signal: AbortSignal): Promise<void> {
  return sendValue(redis, repliesKey(run), reply, signal);
}
