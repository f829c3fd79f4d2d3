import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { CLI, scratchFiles } from "./support.js";

/** The text of a built file, and of all that it imports at once. */
function codeOf(name) {
  const code = readFileSync(`dist/${name}`, "utf8");
  return [
    code,
    ...Array.from(code.matchAll(/(?:from|import|URL\()\s*"\.\/([^"]+)"/g), ([, other]) => codeOf(other)),
  ].join();
}

test("describe starts without the learners", () => {
  const code = codeOf(/program-\w+\.js/.exec(readFileSync(CLI, "utf8"))[0]);
  expect(["describeColumns", "allLearners"].map((name) => code.includes(name))).toEqual([true, false]);
});

describe("the cache of compiled code", () => {
  const file = scratchFiles();
  const run = (cache, env) =>
    execFileSync(process.execPath, [CLI, "train", "samples/iris.csv"], {
      env: { ...process.env, NODE_DISABLE_COMPILE_CACHE: "", XDG_CACHE_HOME: cache, ...env },
      stdio: "pipe",
      encoding: "utf8",
    });

  test("is written once, and again only if it does not fit", () => {
    const [cache, path] = [file("cache"), file("cache/orebody/train-commands")];
    const expected = run(cache);
    const { ino } = statSync(path);
    expect([run(cache), statSync(path).ino]).toEqual([expected, ino]);
    const spoilers = [
      () => truncateSync(path, 1000),
      () => writeFileSync(path, readFileSync(path).fill(0, 0, 100)),
      () => writeFileSync(path, readFileSync(file("cache/orebody/train-program"))),
    ];
    for (const spoil of spoilers) {
      spoil();
      const spoilt = readFileSync(path);
      expect([run(cache), readFileSync(path).equals(spoilt)]).toEqual([expected, false]);
    }
  });

  test("may be unwritable, or turned off", () => {
    expect(run(file("no-folder", ["a file"]))).toBe(run(file("off"), { NODE_DISABLE_COMPILE_CACHE: "1" }));
    expect(existsSync(file("off"))).toBe(false);
  });
});
