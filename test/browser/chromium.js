// Chromium, and a plain static server for it to load pages from. The benchmarks use these too.
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";

const NAMES = ["chromium", "chromium-browser"];
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];
const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css" };
/** Not the root, so that a page which assumes that it is served from there fails. */
const PREFIX = "/some/folder/";

export const NO_CHROMIUM = "install Chromium on the PATH, or set OREBODY_CHROMIUM to the path of its program";

/** The `given` path, or else the first of these names on the PATH, if it exists. */
export function findProgram(names, given) {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  return (given ? [given] : onPath).find(existsSync);
}

export function findChromium() {
  return findProgram(NAMES, process.env.OREBODY_CHROMIUM);
}

export async function launchChromium() {
  const executablePath = findChromium();
  if (!executablePath) throw new Error(`Chromium was not found: ${NO_CHROMIUM}.`);
  // Loaded late, since the benchmark runner imports this file just to list its workloads.
  const { chromium } = await import("playwright-core");
  return chromium.launch({ executablePath, args: FLAGS });
}

/** Serves a folder on loopback. `requests` lists all that it is sent. */
export async function serve(folder) {
  const requests = [];
  const server = createServer(async ({ method, url }, response) => {
    requests.push(`${method} ${url}`);
    const { pathname } = new URL(url, "http://localhost");
    const name = pathname.slice(PREFIX.length) || "index.html";
    const body = pathname.startsWith(PREFIX) && (await readFile(join(folder, name)).catch(() => undefined));
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body || "");
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}${PREFIX}`, requests, close };
}
