/** Models too large for JSON, and a long prediction that is interrupted. */
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { knn, matrix } from "orebody";
import { readModel, writeModel } from "orebody/node";
import { generator } from "../../test/support/data.js";

const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
const orebody = (...words) => execFileSync(process.execPath, [CLI, ...words], { encoding: "utf8", stdio: "pipe" });
const secondsSince = (start) => (performance.now() - start) / 1000;
const megabytesOf = (path) => Math.round(statSync(path).size / 1e6);

/** A noisy sum to predict, on which full trees have a leaf for each row. */
function writeRows(path, rows, seed) {
  const { normal } = generator(seed);
  const lines = Array.from({ length: rows }, () => {
    const [a, b, c, d] = [normal(), normal(), normal(), normal()];
    return [a, b, c, d, a + b * c + 0.3 * normal()].map((value) => value.toFixed(5)).join(",");
  });
  writeFileSync(path, `a,b,c,d,y\n${lines.join("\n")}\n`);
  return path;
}

const largeForest = {
  name: "500,000 rows: train --algorithm random-forest --out model.json",
  run(folder) {
    const rows = writeRows(join(folder, "rows.csv"), 500_000, 1);
    return { command: ["train", rows, "--algorithm", "random-forest", "--out", join(folder, "model.json")] };
  },
  check(folder, stderr) {
    assert.match(stderr, /too large for JSON, so it goes to .*model\.safetensors/);
    assert.deepEqual(readdirSync(folder).sort(), ["model.safetensors", "rows.csv"]);
    const [model, rows] = [join(folder, "model.safetensors"), writeRows(join(folder, "new.csv"), 1000, 2)];
    const start = performance.now();
    assert(JSON.parse(orebody("predict", model, rows, "--json")).score.score > 0.9);
    return `saved as ${megabytesOf(model)} MB of binary, which opens and predicts in ${secondsSince(start).toFixed(1)} s`;
  },
};

const largeNeighbours = {
  name: "knn: 700,000 x 100, saved and opened",
  async run(folder) {
    const { uniform } = generator(1);
    const X = matrix(700_000, 100);
    for (let at = 0; at < X.data.length; at++) X.data[at] = uniform();
    const y = Array.from({ length: X.rows }, (_, row) => row % 7);
    const [model, path] = [knn({ nNeighbors: 1 }).fit(X, y), join(folder, "model.safetensors")];
    const start = performance.now();
    await writeModel(path, model);
    const saving = secondsSince(start);
    const opened = await readModel(path);
    const opening = secondsSince(start) - saving;
    assert(megabytesOf(path) > 533);
    assert.deepEqual(opened.predict(matrix(10, X.cols, X.data.slice(-10 * X.cols))), y.slice(-10));
    return `${megabytesOf(path)} MB, saved in ${saving.toFixed(1)} s and opened in ${opening.toFixed(1)} s`;
  },
};

/** Long enough for some batches to have been written, and far too short for all. */
const MS_BEFORE_INTERRUPT = 4000;

const interrupted = {
  name: "2,000,000 rows: Ctrl-C on predict --out",
  async run(folder) {
    const [model, out] = [join(folder, "model.json"), join(folder, "out.csv")];
    orebody("train", writeRows(join(folder, "few.csv"), 5000, 1), "--algorithm", "random-forest", "--out", model);
    const rows = writeRows(join(folder, "rows.csv"), 2_000_000, 2);
    writeFileSync(out, "earlier\n");
    const before = readdirSync(folder);
    const child = spawn(process.execPath, [CLI, "predict", model, rows, "--out", out], { stdio: "ignore" });
    const exit = once(child, "exit");
    await sleep(MS_BEFORE_INTERRUPT);
    // A process that a signal ends cannot report its own peak, so Linux is asked for it.
    const kilobytes = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${child.pid}/status`, "utf8"))[1];
    const start = performance.now();
    child.kill("SIGINT");
    assert.deepEqual(await exit, [null, "SIGINT"]);
    const seconds = secondsSince(start);
    assert(seconds < 1);
    assert.deepEqual([readdirSync(folder), readFileSync(out, "utf8")], [before, "earlier\n"]);
    const remark = `stops ${Math.round(1000 * seconds)} ms after the signal, with the folder as it was`;
    return { seconds, megabytes: kilobytes / 1024, remark };
  },
};

export default [largeForest, largeNeighbours, ...(process.platform === "linux" ? [interrupted] : [])];
