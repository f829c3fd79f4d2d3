/**
 * The cases whose memory matters, each in a process of its own: `node bench/large-cases.js [WORD]`.
 * Each file in large/ exports a list of `{ name, run }`. `run(folder)` gets an empty folder, throws if the outcome is
 * wrong, and may return a remark. To measure the command instead, it returns `{ command: [...arguments] }`; the
 * case's `check(folder, stderr)`, if any, then judges the outcome and gives the remark. A case that measures a process
 * of its own returns `{ seconds, megabytes, remark }`.
 */
import { spawnSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const pathOf = (name) => fileURLToPath(new URL(name, import.meta.url));
const lists = await Promise.all(readdirSync(pathOf("large")).map((file) => import(`./large/${file}`)));
const cases = lists.flatMap((list) => list.default);

/** Loaded before a measured program. It writes the peak, in kilobytes, to a pipe of its own. */
const REPORTER = `data:text/javascript,${encodeURIComponent(`
  import { writeSync } from "node:fs";
  process.on("exit", () => writeSync(3, String(process.resourceUsage().maxRSS)));`)}`;

function measure(program, output) {
  const start = performance.now();
  const options = { encoding: "utf8", stdio: ["ignore", output, "pipe", "pipe"] };
  const child = spawnSync(process.execPath, ["--import", REPORTER, ...program], options);
  return { ...child, seconds: (performance.now() - start) / 1000, megabytes: Number(child.output[3]) / 1024 };
}

function report({ name, check }) {
  const folder = mkdtempSync(join(tmpdir(), "orebody-"));
  let result = measure([pathOf("large-cases.js"), "--case", name, folder], "pipe");
  const outcome = result.status === 0 ? JSON.parse(result.stdout) : "";
  if (outcome.command) result = measure([pathOf("../dist/cli.js"), ...outcome.command], "ignore");
  let remark = "FAILED";
  try {
    if (result.status !== 0) throw new Error(result.stderr);
    remark = check?.(folder, result.stderr) ?? (typeof outcome === "string" ? outcome : (outcome.remark ?? ""));
  } catch (error) {
    process.exitCode = 1;
    console.error(error.message);
  }
  rmSync(folder, { recursive: true });
  const { seconds, megabytes } = outcome.megabytes ? outcome : result;
  console.log(`| ${name} | ${seconds.toFixed(1)} s | ${megabytes.toFixed(0)} MB | ${remark} |`);
}

const [word = "", wanted, folder] = process.argv.slice(2);
if (word === "--case") {
  console.log(JSON.stringify((await cases.find(({ name }) => name === wanted).run(folder)) ?? ""));
} else {
  console.log("| Case | Time | Peak memory | |\n|---|---|---|---|");
  for (const found of cases) if (found.name.includes(word)) report(found);
}
