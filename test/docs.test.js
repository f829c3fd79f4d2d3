// Runs the manual. A `js` block is a whole program. A `console` block is a list of `$ orebody ...` or `$ npm run ...`
// commands, each followed by lines that it prints. An `output` block holds lines that the `js` block before it prints.
import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll, describe, expect, test } from "vitest";
import { expectPrinted } from "./support/expect.js";

const run = promisify(execFile);
const inDocs = readdirSync("docs", { recursive: true }).map((name) => join("docs", name));
const pages = ["README.md", ...inDocs].filter((path) => path.endsWith(".md"));
const root = mkdtempSync(join(tmpdir(), "orebody-docs-"));
afterAll(() => rmSync(root, { recursive: true }));

mkdirSync(join(root, "node_modules/.bin"), { recursive: true });
symlinkSync(resolve("."), join(root, "node_modules/orebody"));
symlinkSync(resolve("dist/cli.js"), join(root, "node_modules/.bin/orebody"));
const env = { ...process.env, PATH: join(root, "node_modules/.bin") + delimiter + process.env.PATH };

async function runBlocks(blocks, cwd) {
  let output = "";
  for (const { language, code } of blocks) {
    if (language === "output") expectPrinted(output, code);
    if (language === "js") {
      writeFileSync(join(cwd, "example.mjs"), code);
      output = (await run(process.execPath, ["example.mjs"], { cwd })).stdout;
    }
    for (const [, command, shown] of language === "console"
      ? code.matchAll(/^\$ (?:npx )?(.*)\n((?:(?!\$ ).*\n)*)/gm)
      : []) {
      const { stdout, stderr } = await run(
        "sh",
        ["-c", command.replace(/^npm run/, `npm --prefix "${resolve(".")}" run`)],
        { cwd, env },
      );
      expectPrinted(stdout + stderr, shown);
    }
  }
}

describe.each(pages)("%s", (page) => {
  const text = readFileSync(page, "utf8");
  const blocks = [...text.matchAll(/^```(\w*)\n(.*?)^```$/gms)].map(([, language, code]) => ({ language, code }));

  test("links only to files that exist", () => {
    const targets = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, target]) => target);
    expect(targets.filter((target) => !existsSync(join(dirname(page), target)))).toEqual([]);
  });

  if (blocks.some(({ language }) => ["js", "console"].includes(language))) {
    test("runs as shown", async () => {
      const cwd = mkdtempSync(join(root, "page-"));
      symlinkSync(resolve("samples"), join(cwd, "samples"));
      await runBlocks(blocks, cwd);
    });
  }
});
