import { fork, spawn } from "node:child_process";
import { EventEmitter, once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";

const PASSWORD = "s3cret/word";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await new Promise((resolve) => server.close(resolve));
  return port;
}

export const urlOf = (port, password = PASSWORD) => `redis://:${encodeURIComponent(password)}@127.0.0.1:${port}`;

async function end(child, signal) {
  if (child.exitCode !== null || child.signalCode !== null) return;
  child.kill(signal);
  await once(child, "exit");
}

/** A server of the suite's own. Without redis-server the suite fails: it must never be skipped. */
export async function startRedis(...settings) {
  const port = await freePort();
  const flags = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--requirepass", PASSWORD, ...settings];
  const child = spawn("redis-server", flags, { stdio: ["ignore", "pipe", "inherit"] });
  await new Promise((resolve, reject) => {
    child.on("error", () => reject(new Error("These tests need redis-server on the PATH.")));
    child.on("exit", (code) => reject(new Error(`redis-server exited with code ${code}.`)));
    child.stdout.on("data", (text) => /Ready to accept/.test(text) && resolve());
  });
  return { port, url: urlOf(port), stop: () => end(child, "SIGKILL") };
}

/** A real worker process. `log` holds its events, and `next(kind)` waits for one. It first runs `preload`. */
export async function forkWorker(url, { preload = "" } = {}) {
  const execArgv = ["--import", `data:text/javascript,${encodeURIComponent(preload)}`];
  const child = fork(new URL("worker-process.js", import.meta.url), [url], { execArgv });
  const [events, log] = [new EventEmitter(), []];
  child.on("message", (event) => log.push(event) && events.emit(`worker ${event.kind}`, event));
  const next = async (kind) => (await once(events, `worker ${kind}`))[0];
  await next("ready");
  const count = (kind) => log.filter((event) => event.kind === kind).length;
  return { log, next, count, kill: () => end(child, "SIGKILL"), close: () => end(child, "SIGTERM") };
}

/** Starts a listener on a loopback port. `stop` also ends its connections. */
export async function listen(server, host = "127.0.0.1") {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, host), "listening");
  const stop = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  return { port: server.address().port, stop, cut: () => sockets.map((socket) => socket.destroy()) };
}

/** Joins a socket to the server on `port`, through a filter each way. */
export function relay(socket, port, up = [], down = []) {
  const server = connect({ port, host: "127.0.0.1", noDelay: true });
  pipeline(socket.setNoDelay(), ...up, server, () => socket.destroy());
  pipeline(server, ...down, socket, () => server.destroy());
}

/** A slow link to the server on `port`. Given `expiryMs`, keys that are sent to last a minute last that long. */
export async function slowLink(port, { bytesPerSecond, expiryMs = 60_000 }) {
  async function* throttle(chunks) {
    let freeAt = 0;
    for await (const chunk of chunks) {
      freeAt = Math.max(freeAt, performance.now() - 20) + (1000 * chunk.length) / bytesPerSecond;
      if (freeAt > performance.now()) await sleep(freeAt - performance.now());
      yield chunk;
    }
  }
  const argument = (value) => `$${String(value).length}\r\n${value}\r\n`;
  async function* shorten(chunks) {
    for await (const chunk of chunks) {
      yield Buffer.from(chunk.toString("latin1").split(argument(60_000)).join(argument(expiryMs)), "latin1");
    }
  }
  const link = await listen(createServer((socket) => relay(socket, port, [shorten, throttle], [throttle])));
  return { ...link, url: urlOf(link.port) };
}
