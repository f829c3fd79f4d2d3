/** A queue's URL, read once. The client is given only what is read here, so it cannot take the URL another way. */
import { isIP } from "node:net";
import type { RedisOptions } from "ioredis";
import { OptionError } from "../data/errors.js";

export interface Address {
  /** The URL without its user and password. */
  readonly shown: string;
  readonly options: Pick<RedisOptions, "host" | "port" | "db" | "username" | "password" | "tls">;
}

const DEFAULT_PORT = 6379;

export function readAddress(text: string): Address {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol)) throw badUrl();
  // An unescaped "/", "?" or "#" in a password would turn part of it into the host, which messages show.
  // Nor is a query ignored: whoever writes "?tls=true" must not be connected in clear.
  if (!/^\/?\d*$/.test(url.pathname) || /[?#]/.test(url.href)) throw badUrl();
  const host = url.hostname.replace(/^\[|\]$/g, "");
  // A hosted server picks its certificate by this name, which TLS does not allow to be an IP address.
  const servername = isIP(host) ? undefined : host;
  return {
    shown: `${url.protocol}//${url.host}${url.pathname}`,
    options: {
      host,
      port: Number(url.port || DEFAULT_PORT),
      db: Number(url.pathname.slice(1)),
      username: decoded(url.username),
      password: decoded(url.password),
      tls: url.protocol === "rediss:" ? { servername, rejectUnauthorized: true } : undefined,
    },
  };
}

function decoded(part: string): string {
  try {
    return decodeURIComponent(part);
  } catch {
    throw badUrl();
  }
}

function badUrl(): OptionError {
  const form = "redis://[user:password@]host[:port][/database], or rediss:// for TLS, with no ?query";
  return new OptionError(`A queue's URL has the form ${form}. Percent-encode any symbols in the password.`, "url");
}
