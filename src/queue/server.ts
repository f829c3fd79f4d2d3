/** The connection to Redis or Valkey. No message from here holds the password, nor an error that might. */
import type { Redis, RedisOptions } from "ioredis";
import { readAddress } from "./address.js";
import { explainFailure, MORE_MEMORY, QueueError } from "./failures.js";

export interface Server {
  readonly bullmq: typeof import("bullmq");
  readonly redis: Redis;
  /** The URL without its user and password. */
  readonly address: string;
  /** Any failure of the client library, as an error that is safe to print. */
  explain(error: unknown): QueueError;
  /** The error for something that has gone from the server: eviction if there has been any, or else `message`. */
  explainLoss(message: string): Promise<QueueError>;
}

export const KEY_PREFIX = "orebody";
export const QUEUE_NAME = "jobs";

/** Data, replies and the lease on a run last this long unless the caller renews them. */
export const EXPIRY_MS = 60_000;

const CONNECT_TIMEOUT_MS = 5000;

export async function connectServer(
  url: string,
  options: Pick<RedisOptions, "maxRetriesPerRequest" | "commandTimeout">,
): Promise<Server> {
  const address = readAddress(url);
  const [bullmq, { Redis }] = await loadLibraries();
  const redis = new Redis({ ...address.options, ...options, lazyConnect: true });
  const explain = (error: unknown) => explainFailure(address, error);
  const atStart = await open(redis).catch((error) => {
    redis.disconnect();
    throw explain(error);
  });
  const explainLoss = async (message: string) => {
    const { evicted_keys, maxmemory_policy } = await infoOf(redis).catch(() => atStart);
    if (!(Number(evicted_keys) > Number(atStart.evicted_keys))) return new QueueError(message);
    const cause = `The server at ${address.shown} has been full, and its eviction policy, ${maxmemory_policy}, removed keys`;
    return new QueueError(`${message} ${cause}. ${MORE_MEMORY}`);
  };
  return { bullmq, redis, address: address.shown, explain, explainLoss };
}

type Info = Partial<Record<string, string>>;

async function open(redis: Redis): Promise<Info> {
  const info = await new Promise<Info>((resolve, reject) => {
    setTimeout(() => reject(new Error("no answer")), CONNECT_TIMEOUT_MS).unref();
    redis.on("error", reject);
    redis
      .connect()
      .then(() => infoOf(redis))
      .then(resolve, reject);
  });
  if (info.cluster_enabled === "1") throw new Error("the server is in cluster mode");
  return info;
}

async function infoOf(redis: Redis): Promise<Info> {
  return Object.fromEntries((await redis.info()).split("\r\n").map((line) => line.split(":")));
}

async function loadLibraries() {
  try {
    return await Promise.all([import("bullmq"), import("ioredis")]);
  } catch (error) {
    if (Object(error).code !== "ERR_MODULE_NOT_FOUND") throw error;
    throw new QueueError("A queue needs two more packages. Run: npm install bullmq ioredis");
  }
}
