// Follows docs/changing.md in a copy of the project: its `ts` blocks are edits, and its `shell` blocks run on the result.
import { execSync } from "node:child_process";
import {
  appendFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { expectPrinted } from "./support/expect.js";

const page = readFileSync("docs/changing.md", "utf8");
const cwd = mkdtempSync(join(tmpdir(), "orebody-changing-"));
afterAll(() => rmSync(cwd, { recursive: true }));

/** The page says that the other tasks work alike. */
const UNSUPERVISED = `
import { defineLearner } from "../data/define-learner.js";
import { columnOf, matrix } from "../data/matrix.js";
export const halves = defineLearner({
  kind: "halves", name: "halves", task: "clustering", summary: "Cuts the first column at its first value.",
  fit: ({ X }) => ({ cut: X.data[0] }),
  model: { predict: ({ cut }, X) => columnOf(X, 0).map((value) => Number(value > cut)) },
});
export const first = defineLearner({
  kind: "first", name: "first", task: "transform", summary: "Keeps the first column.",
  fit: () => ({}),
  model: { transform: (_, X) => matrix(X.rows, 1, columnOf(X, 0)) },
});`;

function edited(path, code) {
  if (!existsSync(path)) return code;
  const text = readFileSync(path, "utf8");
  return path.endsWith("criteria.ts") ? text.replace(/(?<=CLASS_CRITERIA = \{\n)/, code) : text + code;
}

test("a criterion and a learner that are added as the manual says reach the command", () => {
  for (const name of ["src", "scripts", "package.json", "tsconfig.json"])
    cpSync(name, join(cwd, name), { recursive: true });
  for (const name of ["node_modules", "samples"]) symlinkSync(resolve(name), join(cwd, name));
  const edits = [...page.matchAll(/^```ts\n\/\/ (\S+)\n(.*?)^```$/gms)];
  for (const [, name, code] of edits) {
    const path = join(cwd, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, edited(path, code));
  }
  writeFileSync(join(cwd, "src/algorithms/unsupervised.ts"), UNSUPERVISED);
  appendFileSync(join(cwd, "src/algorithms/catalogue.ts"), 'export * as unsupervised from "./unsupervised.js";');
  const run = (command) => execSync(`${command} 2>&1 || echo FAILED`, { cwd, encoding: "utf8" });
  expect(run("npm run build")).not.toContain("FAILED");

  const commands = [...page.matchAll(/^\$ (.*)\n((?:(?!\$ |```).*\n)*)/gm)];
  for (const [, command, shown] of commands) expectPrinted(run(command), shown);
  expect(run("node dist/cli.js cluster samples/iris.csv --algorithm halves")).toContain("halves: 2 clusters");
  expect(run("node dist/cli.js reduce samples/iris.csv --algorithm first")).toContain('1 new column: "x0"');
  expect([edits.length, commands.length]).toEqual([4, 5]);
});
