/**
 * Carries values of any size through a list on the server, for data and replies alike. A value is cut into numbered
 * pieces, so that many writers can share a list, and a piece that is sent again after a lost connection does no harm.
 */
import { randomUUID } from "node:crypto";
import { deserialize, serialize } from "node:v8";
import type { Redis } from "ioredis";
import { checkPiece } from "./messages.js";
import { EXPIRY_MS } from "./server.js";

/** Well below 1 MB, the lowest limit that a server can put on a value. */
const PIECE_BYTES = 2 ** 18;

/** What one round trip carries: enough to fill a distant link, yet only two seconds' wait for others at 1 MB/s. */
const BATCH_BYTES = 8 * PIECE_BYTES;

// A script, because the client sends one again after a lost connection, but gives up on a transaction.
const APPEND = `
  redis.call("RPUSH", KEYS[1], ARGV[1])
  redis.call("PEXPIRE", KEYS[1], ARGV[2])`;

const READ_BATCH = `
  local pieces, bytes = {}, 0
  while bytes < ${BATCH_BYTES} do
    local piece = redis.call("LINDEX", KEYS[1], ARGV[1] + #pieces)
    if not piece then break end
    pieces[#pieces + 1] = piece
    bytes = bytes + #piece
  end
  return pieces`;

const lastBatch = new WeakMap<Redis, Promise<unknown>>();

/** One batch at a time on a connection, so that the renewal of a lease or a lock never waits behind more. */
function inTurn<T>(redis: Redis, transfer: () => Promise<T>): Promise<T> {
  const batch = (lastBatch.get(redis) ?? Promise.resolve()).then(transfer);
  const forget = () => {};
  lastBatch.set(redis, batch.then(forget, forget));
  return batch;
}

export async function sendValue(redis: Redis, key: string, value: unknown, signal: AbortSignal): Promise<void> {
  const pieces = cut(serialize(value));
  const [id, count, perBatch] = [randomUUID(), pieces.length, BATCH_BYTES / PIECE_BYTES];
  for (let first = 0; first < count; first += perBatch) {
    const push = () => {
      signal.throwIfAborted();
      const batch = pieces.slice(first, first + perBatch).map((bytes, at) => ({ id, index: first + at, count, bytes }));
      return Promise.all(batch.map((piece) => redis.eval(APPEND, 1, key, serialize(piece), EXPIRY_MS)));
    };
    // Most replies are a few numbers, which hold nothing up.
    await (count === 1 ? push() : inTurn(redis, push));
  }
}

export function cut(bytes: Uint8Array): Uint8Array[] {
  const length = Math.ceil(bytes.length / PIECE_BYTES);
  return Array.from({ length }, (_, at) => bytes.subarray(at * PIECE_BYTES, (at + 1) * PIECE_BYTES));
}

/** Puts a list's values together again. Reading takes nothing away, so nothing can be lost with a connection. */
export class Receiver {
  readonly #redis: Redis;
  readonly #key: string;
  readonly #unfinished = new Map<string, Map<number, Uint8Array>>();
  #read = 0;

  constructor(redis: Redis, key: string) {
    this.#redis = redis;
    this.#key = key;
  }

  /** Each value that has become whole since the last call, with its size. */
  async *arrivals(signal: AbortSignal): AsyncGenerator<{ value: unknown; bytes: number }> {
    for (let batch = await this.#nextBatch(signal); batch.length > 0; batch = await this.#nextBatch(signal)) {
      for (const element of batch) {
        this.#read++;
        const { id, index, count, bytes } = checkPiece(deserializeIfSound(element));
        const pieces = (this.#unfinished.get(id) ?? new Map<number, Uint8Array>()).set(index, bytes);
        this.#unfinished.set(id, pieces);
        if (pieces.size < count) continue;
        this.#unfinished.delete(id);
        const whole = Buffer.concat([...pieces].sort(([a], [b]) => a - b).map(([, piece]) => piece));
        yield { value: deserializeIfSound(whole), bytes: whole.length };
      }
    }
  }

  #nextBatch(signal: AbortSignal): Promise<Buffer[]> {
    return inTurn(this.#redis, () => {
      signal.throwIfAborted();
      return this.#redis.callBuffer("EVAL", READ_BATCH, 1, this.#key, this.#read) as Promise<Buffer[]>;
    });
  }
}

/** The check of its form says what is wrong. */
function deserializeIfSound(bytes: Buffer): unknown {
  try {
    return deserialize(bytes);
  } catch {
    return undefined;
  }
}
