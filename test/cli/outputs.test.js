import { execFile } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { CLI, expectRefusal, json, linesOf, orebody, scratchFiles } from "./support.js";

const file = scratchFiles();
const IRIS = "samples/iris.csv";
/** In the script, `orebody` is the command and $1, $2, ... are the paths. */
const shell = (script, ...paths) =>
  promisify(execFile)("sh", [
    "-c",
    `orebody() { "${process.execPath}" "${CLI}" "$@"; }; ${script}`,
    "sh",
    ...paths,
  ]).catch((failure) => failure);

describe.concurrent("a finished fit", () => {
  test("is not begun if it could not be saved", async () => {
    const kept = file("kept.json", ["mine"]);
    chmodSync(kept, 0o444);
    for (const [out, cause] of [
      [kept, /read-only/],
      [file("x".repeat(300)), /too long/],
      [`${kept}/model.json`, /not a folder/],
    ]) {
      const { status, stderr } = await orebody(["train", IRIS, "--out", out]);
      expect([status, stderr.trim().split("\n")]).toEqual([1, [expect.stringMatching(cause)]]);
    }
    expect(linesOf(kept)).toEqual(["mine"]);
  });

  test.runIf(existsSync("/dev/full")).each([
    [["train", IRIS, "--out"], /accuracy 0\.9/],
    [["tune", IRIS, "--note"], /Best: /],
    [["cluster", IRIS, "--set", "nClusters=1", "--out"], /\b150\b/],
    [["describe", IRIS, "--report"], /150 rows/],
  ])("prints its results though the disk is full: %j", async (args, result) => {
    const { status, stdout, stderr } = await orebody([...args, "/dev/full"]);
    expect([status, stdout, stderr]).toEqual([
      1,
      expect.stringMatching(result),
      expect.stringMatching(/disk is full\.\n$/),
    ]);
  });

  test("is saved though its reader has gone", async () => {
    await shell(
      'orebody train "$1" --explain --out "$2" --tree "$3" 2>&1 | true',
      IRIS,
      file("gone.json"),
      file("gone.svg"),
    );
    await shell('orebody predict "$2" "$1" --json --out "$3" 2>&1 | true', IRIS, file("gone.json"), file("gone.csv"));
    expect([existsSync(file("gone.svg")), linesOf(file("gone.csv")).length]).toEqual([true, 151]);
  });

  test("goes to the binary form by its name, with the record of its file", async () => {
    await json("train", IRIS, "--algorithm", "knn", "--out", file("near.safetensors"));
    expect(readFileSync(file("near.safetensors"), "latin1").slice(8, 23)).toBe('{"__metadata__"');
    expect((await json("predict", file("near.safetensors"), IRIS)).score.score).toBeGreaterThan(0.9);
  });
});

describe.concurrent("an output", () => {
  test("does not replace the file behind standard input, nor that behind standard output", async () => {
    const path = file("piped.csv", linesOf(IRIS));
    expect((await shell('orebody cluster - --out "$1" < "$1"', path)).stderr).toMatch(/is an input/);
    expect(linesOf(path)).toEqual(linesOf(IRIS));
    await shell('orebody reduce "$1" --out /dev/stdout > "$2"', IRIS, file("both.txt"));
    expect(readFileSync(file("both.txt"), "utf8")).toMatch(/^species,pc1.*Loadings/s);
    await expectRefusal(["cluster", IRIS, "--out", file("twice.csv"), "--model", file("twice.csv")], /two outputs/);
  });

  test("may be standard output, whose reader leaves early", async () => {
    const command = '(orebody reduce "$1" --out /dev/stdout; echo "status $?" >&2) | true';
    expect((await shell(command, IRIS)).stderr).toMatch(/status 0\n$/);
  });

  const rows = Array.from(
    { length: 12 },
    (_, row) => `${row + 1}.0,$${row % 4}.50,${(row * 7) % 12}%,${13 + row}/01/24,${row === 3 ? "NA" : `1.${row}0`}`,
  );
  const written = file("written.csv", ["id,price,share,seen,size", ...rows]);

  test.each([[[]], [["--batch-rows", "5"]]])("copies cells as they are written, with %j", async (more) => {
    const [clusters, reduced, model, predicted] = ["c.csv", "r.csv", "m.json", "p.csv"].map((name) =>
      file(more.length + name),
    );
    await json("cluster", written, "--set", "nClusters=2", "--out", clusters, "--model", model, ...more);
    await json("predict", model, written, "--out", predicted, ...more);
    for (const out of [clusters, predicted])
      expect(
        linesOf(out)
          .slice(1)
          .map((line) => line.slice(0, -2)),
      ).toEqual(rows);
    await json("reduce", written, "--target", "price", "--out", reduced, ...more);
    expect(linesOf(reduced)[2]).toMatch(/^2\.0,\$1\.50,/);
  });
});

describe("--out, from JSON", () => {
  const records = Array.from({ length: 12 }, (_, row) => ({
    price: `$${row % 4}.50`,
    code: `00${row % 3}`,
    rate: `1.${100 + row}0`,
    size: (1231 + 10 * row) / 1000,
  }));
  const rows = records.map((record) => Object.values(record).join(","));
  const copied = (path) =>
    linesOf(path)
      .slice(1)
      .map((line) => line.slice(0, -2));

  test.each([
    ["records.json", [JSON.stringify(records)]],
    ["arrays.json", [JSON.stringify([Object.keys(records[0]), ...records.map(Object.values)])]],
    ["records.jsonl", records.map((record) => JSON.stringify(record))],
  ])("copies the strings of %s as they are written, and its numbers plainly", async (name, lines) => {
    const [clusters, reduced, model, predicted] = ["c.csv", "r.csv", "m.json", "p.csv"].map((end) => file(name + end));
    await json("cluster", file(name, lines), "--set", "nClusters=2", "--out", clusters, "--model", model);
    await json("predict", model, file(name), "--out", predicted, "--batch-rows", "5");
    expect([copied(clusters), copied(predicted)]).toEqual([rows, rows]);
    await json("reduce", file(name), "--target", "price", "--out", reduced);
    expect(linesOf(reduced)[2]).toMatch(/^\$1\.50,/);
  });

  test("keeps a key that first appears late in its own row", async () => {
    const many = Array.from({ length: 3000 }, (_, row) => ({ x: row % 7, ...(row === 2500 && { fee: "$0.50" }) }));
    await json("cluster", file("late.json", [JSON.stringify(many)]), "--set", "nClusters=2", "--out", file("late.csv"));
    expect(copied(file("late.csv"))).toEqual(many.map(({ x, fee = "" }) => `${x},${fee}`));
  });
});
