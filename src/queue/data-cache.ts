/** A worker's copy of the data: fetched and checked once, and held in memory that all its threads share. */

import type { TypedArray } from "../compute/typed-array.js";
import { isPlainObject } from "../data/realms.js";
import { EXPIRY_MS, type Server } from "./server.js";
import { getData } from "./store.js";

interface Entry {
  readonly value: Promise<unknown>;
  usedAt: number;
}

export class DataCache {
  readonly #entries = new Map<string, Entry>();
  readonly #server: Server;
  readonly #signal: AbortSignal;
  readonly #onFetch: (hash: string, bytes: number) => void;

  /** `signal` ends any fetch that is under way. */
  constructor(server: Server, signal: AbortSignal, onFetch: (hash: string, bytes: number) => void) {
    this.#server = server;
    this.#signal = signal;
    this.#onFetch = onFetch;
  }

  get<T>(hash: string, check: (value: unknown) => T): Promise<T> {
    const key = `${check.name} ${hash}`;
    const entry = this.#entries.get(key) ?? { value: this.#fetch(hash, check), usedAt: 0 };
    entry.usedAt = Date.now();
    this.#entries.set(key, entry);
    entry.value.catch(() => this.#entries.delete(key));
    return entry.value as Promise<T>;
  }

  /** Forgets what no job has asked for lately. */
  sweep(): void {
    for (const [key, { usedAt }] of this.#entries) if (Date.now() - usedAt > EXPIRY_MS) this.#entries.delete(key);
  }

  get isEmpty(): boolean {
    return this.#entries.size === 0;
  }

  async #fetch(hash: string, check: (value: unknown) => unknown): Promise<unknown> {
    const { value, bytes } = await getData(this.#server, hash, this.#signal);
    this.#onFetch(hash, bytes);
    return inSharedMemory(check(value));
  }
}

function inSharedMemory(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(inSharedMemory);
  if (isPlainObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inSharedMemory(item)]));
  if (!ArrayBuffer.isView(value)) return value;
  const shared: TypedArray = Reflect.construct(value.constructor, [new SharedArrayBuffer(value.byteLength)]);
  shared.set(value as TypedArray);
  return shared;
}
