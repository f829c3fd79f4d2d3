// npm run bench [NAME...] [--ours] [--seed N] [--scale N] [--targets] [--list] [--markdown]
// Times each workload whose name starts with a NAME, ours and then its peer, each in a process of its own.
import { execFileSync } from "node:child_process";
import { cpus } from "node:os";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { loadWorkloads } from "./support/workloads.js";

const [flags, one] = [{ type: "boolean" }, { type: "string", default: "1" }];
const { values, positionals } = parseArgs({
  options: { ours: flags, list: flags, markdown: flags, targets: flags, seed: one, scale: one },
  allowPositionals: true,
});
const isNamed = ({ name }) => positionals.some((wanted) => name === wanted || name.startsWith(`${wanted}/`));
const workloads = (await loadWorkloads()).filter(
  (workload) => (positionals.length === 0 || isNamed(workload)) && (!values.targets || workload.target),
);
if (workloads.length === 0) throw new Error(`No workload is called ${positionals}. See npm run bench -- --list.`);

function measure(side, { name }) {
  const script = fileURLToPath(new URL("support/measure.js", import.meta.url));
  const stdio = ["ignore", "pipe", "inherit"];
  const args = [script, side, name, values.seed, values.scale];
  const output = execFileSync(process.execPath, args, { stdio, maxBuffer: 2 ** 30 });
  return JSON.parse(output.toString().trim().split("\n").at(-1));
}

const time = (seconds) => (seconds < 1 ? `${(seconds * 1000).toPrecision(3)} ms` : `${seconds.toPrecision(3)} s`);
const megabytes = (bytes) => (bytes ? `${Math.round(bytes / 2 ** 20)} MB` : "");
const print = (cells) =>
  console.log(values.markdown ? `| ${cells.join(" | ")} |` : cells.filter(Boolean).join("  ·  "));
const RUN_IN_ANOTHER_PROCESS = /^(browser|command)\//;
const ratios = [];

function report(workload) {
  const ours = measure("ours", workload);
  const drawn = [ours.drawn.rows, ours.drawn.cols].flatMap((count) => count?.toLocaleString("en") ?? []).join(" x ");
  const first = `${values.markdown ? "" : "first call "}${time(ours.firstSeconds)}`;
  const timed = [workload.name, values.markdown ? workload.input : "", drawn, time(ours.seconds), first];
  const peak = RUN_IN_ANOTHER_PROCESS.test(workload.name) ? "" : megabytes(ours.peakBytes);
  if (values.ours) return print([...timed, peak]);
  const theirs = measure("peer", workload);
  if (theirs.missing) return print([...timed, `no peer: ${theirs.missing}`]);
  const agrees = workload.agree(ours.answer, theirs.answer);
  if (!agrees) process.exitCode = 1;
  const ratio = theirs.seconds / ours.seconds;
  if (!workload.apart) ratios.push(ratio);
  const target = workload.target ? `${workload.target}x${ratio < workload.target ? " (missed)" : ""}` : "";
  const answers = JSON.stringify([ours.answer, theirs.answer]).slice(0, 300);
  const verdict = agrees ? `${Number(ratio.toPrecision(3))}x` : `ANSWERS DIFFER ${answers}`;
  print([...timed, peak, theirs.name ?? workload.peer.name, time(theirs.seconds), verdict, target]);
}

if (values.list) {
  for (const { name, input } of workloads) console.log(`${name}: ${input}`);
} else {
  console.log(`${cpus().length} x ${cpus()[0].model}, Node ${process.version}\n`);
  if (values.markdown) {
    const ours = ["Workload", "Input", "Drawn", "Orebody", "First call", "Peak memory"];
    const headings = [...ours, "Peer", "Its time", "Ratio", "Target"];
    print(headings);
    print(headings.map(() => "---"));
  }
  for (const workload of workloads) {
    const missing = workload.missing?.();
    try {
      if (missing) print([workload.name, `skipped: ${missing}`]);
      else report(workload);
    } catch {
      print([workload.name, "FAILED"]); // The measuring process has said why.
      process.exitCode = 1;
    }
  }
  const geometricMean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  if (ratios.length > 1) console.log(`\nGeometric mean of ${ratios.length} ratios: ${geometricMean.toFixed(1)}x`);
}
