import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { CLI } from "./support.js";

/** The text of a built file, and of all that it imports at once. */
function codeOf(name) {
  const code = readFileSync(`dist/${name}`, "utf8");
  return [code, ...Array.from(code.matchAll(/(?:from|import)\s*"\.\/([^"]+)"/g), ([, other]) => codeOf(other))].join();
}

test("describe starts without the learners", () => {
  const code = codeOf(/program-\w+\.js/.exec(readFileSync(CLI, "utf8"))[0]);
  expect(["describeColumns", "allLearners"].map((name) => code.includes(name))).toEqual([true, false]);
});
