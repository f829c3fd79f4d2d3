import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { timeCalls } from "./timing.js";

const INSTALL = {
  OREBODY_PYTHON: "micromamba create -p DIR -c conda-forge python=3.12 scikit-learn pandas mlxtend python-igraph",
  OREBODY_ACCELERATED:
    "micromamba create -p DIR -c conda-forge scikit-learn=1.7 scikit-learn-intelex lightgbm py-xgboost-cpu fastcluster",
  OREBODY_KMEDOIDS: "micromamba create -p DIR -c conda-forge kmedoids scikit-learn",
  OREBODY_PYFIM: "micromamba create -p DIR -c conda-forge pyfim numpy",
};

/** A folder that is removed when the process ends. */
export function temporaryFolder() {
  const folder = mkdtempSync(join(tmpdir(), "orebody-bench-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  return folder;
}

/** The last line that a script in peers/ prints, as JSON. */
function runPython(interpreter, [file, ...args], input) {
  // These two would hold OpenBLAS to an older kernel.
  const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...env } = process.env;
  const path = fileURLToPath(new URL(`../peers/${file}`, import.meta.url));
  const options = { input, env, encoding: "utf8", maxBuffer: 2 ** 30 };
  const { error, status, stdout, stderr } = spawnSync(env[interpreter] ?? "python3", [path, ...args], options);
  if (error?.code === "ENOENT" || stderr.includes("ModuleNotFoundError")) {
    return { missing: `run \`${INSTALL[interpreter]}\` and set ${interpreter}=DIR/bin/python` };
  }
  if (status !== 0) throw new Error(stderr);
  return JSON.parse(stdout.trim().split("\n").at(-1));
}

/** A whole Python process, which is given `job` and the data's `path`. */
export function script(name, file, job) {
  const measure = async ({ path }) => {
    const timed = await timeCalls({
      run: () => runPython("OREBODY_PYTHON", [file, job, path]),
      answer: (printed) => printed,
    });
    return timed.answer?.missing ? timed.answer : timed;
  };
  return { name, measure };
}

/** `target` is "module.function" in peers/: it takes the data as NumPy arrays and returns (run, answer). */
export function python(name, target, interpreter = "OREBODY_PYTHON", flags = []) {
  const measure = (data) => {
    const folder = temporaryFolder();
    let files = 0;
    const manifest = JSON.stringify(data, (_, value) => {
      if (!ArrayBuffer.isView(value)) return value;
      const file = join(folder, String(files++));
      writeFileSync(file, value);
      return { file, dtype: value.constructor.name.replace("Array", "").toLowerCase() };
    });
    return runPython(interpreter, ["runner.py", target, ...flags], manifest);
  };
  return { name, measure };
}

/** LightGBM, XGBoost or fastcluster. */
export const accelerated = (name, target) => python(name, target, "OREBODY_ACCELERATED");

/** A scikit-learn `target`, as it is and with oneDAL patched in. */
export const withOneDal = (target) => [
  python("scikit-learn", target),
  python("oneDAL", target, "OREBODY_ACCELERATED", ["--onedal"]),
];

/** Times them all and reports the fastest. If one cannot run, there is no ratio, since it might have been that one. */
export function fastest(peers) {
  const measure = async (data) => {
    const outcomes = [];
    for (const peer of peers) outcomes.push({ name: peer.name, ...(await peer.measure(data)) });
    return outcomes.find(({ missing }) => missing) ?? outcomes.sort((a, b) => a.seconds - b.seconds)[0];
  };
  return { name: peers.map(({ name }) => name).join(" or "), measure };
}

/** A peer driven from JavaScript. `setUp(data)` returns { run, answer }, or { missing } saying how to install it. */
export function javascript(name, setUp) {
  const measure = async (data) => {
    const peer = await setUp(data);
    return peer.missing ? peer : timeCalls(peer);
  };
  return { name, measure };
}
