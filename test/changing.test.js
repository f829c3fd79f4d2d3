// Follows docs/changing.md in a copy of the project: its `ts` blocks are edits, and its `shell` blocks run on the result.
import { execSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { afterAll, expect, test } from "vitest";
import { expectPrinted } from "./support/expect.js";

const page = readFileSync("docs/changing.md", "utf8");
const cwd = mkdtempSync(join(tmpdir(), "orebody-changing-"));
afterAll(() => rmSync(cwd, { recursive: true }));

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
  const run = (command) => execSync(`${command} 2>&1 || echo FAILED`, { cwd, encoding: "utf8" });
  expect(run("npm run build")).not.toContain("FAILED");

  const commands = [...page.matchAll(/^\$ (.*)\n((?:(?!\$ |```).*\n)*)/gm)];
  for (const [, command, shown] of commands) expectPrinted(run(command), shown);
  expect([edits.length, commands.length]).toEqual([4, 5]);
});
