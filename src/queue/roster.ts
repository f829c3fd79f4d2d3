/**
 * Which workers are alive. Hosted servers do not list their clients, so each worker keeps an entry in a sorted set,
 * scored by when it lapses. Times are the server's, so the machines' clocks need not agree. Entries are JSON, which
 * any runtime can read.
 */
import { randomUUID } from "node:crypto";
import type { Redis } from "ioredis";
import { checkPlatform } from "./messages.js";
import type { Platform } from "./platform.js";
import { EXPIRY_MS, KEY_PREFIX } from "./server.js";

const ROSTER_KEY = `${KEY_PREFIX}:workers`;

/** So that an entry outlives a few late renewals. */
const RENEWALS_PER_LIFE = 4;

const NOW = `
  local time = redis.call("TIME")
  local now = time[1] * 1000 + math.floor(time[2] / 1000)`;

// The entry is added first, because a full server refuses a script only at its first write.
const ANNOUNCE = `${NOW}
  redis.call("ZADD", KEYS[1], now + ARGV[2], ARGV[1])
  redis.call("ZREMRANGEBYSCORE", KEYS[1], "-inf", now)
  redis.call("PEXPIRE", KEYS[1], ARGV[3])`;

const LIST = `${NOW}
  return redis.call("ZRANGEBYSCORE", KEYS[1], now, "+inf")`;

/** Keeps a worker on the roster until the function that it returns is called, or for `lifeMs` after it dies. */
export async function joinRoster(
  redis: Redis,
  platform: Platform,
  lifeMs: number,
  onError: (error: unknown) => void,
): Promise<() => Promise<void>> {
  const entry = JSON.stringify({ ...platform, id: randomUUID() });
  const announce = () => redis.eval(ANNOUNCE, 1, ROSTER_KEY, entry, lifeMs, EXPIRY_MS);
  await announce();
  // Renewals would pile up while the server is away.
  const renew = () => redis.status === "ready" && announce().catch(onError);
  const timer = setInterval(renew, lifeMs / RENEWALS_PER_LIFE);
  redis.on("ready", renew);
  return async () => {
    clearInterval(timer);
    redis.off("ready", renew);
    if (redis.status === "ready") await redis.zrem(ROSTER_KEY, entry).catch(onError);
  };
}

export async function liveWorkers(redis: Redis): Promise<Platform[]> {
  const entries = (await redis.eval(LIST, 1, ROSTER_KEY)) as string[];
  return entries.map((entry) => checkPlatform(JSON.parse(entry)));
}
