import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import * as orebody from "orebody";
import { expect, test } from "vitest";

test("right programs compile, and wrong ones do not", () => {
  const flags = [
    "--ignoreConfig",
    "--noEmit",
    "--strict",
    "--module",
    "nodenext",
    "--target",
    "es2023",
    "--types",
    "node",
  ];
  const { stdout, status } = spawnSync("node_modules/.bin/tsc", [...flags, "test/types/program.ts"], {
    encoding: "utf8",
  });
  expect({ stdout, status }).toEqual({ stdout: "", status: 0 });
});

const TYPES = "dist/commonjs/types";
const declarations = readdirSync(TYPES, { recursive: true })
  .filter((name) => name.endsWith(".d.ts"))
  .map((name) => readFileSync(`${TYPES}/${name}`, "utf8").replace(/\s+/g, " "))
  .join("\n");

test.each(Object.values(orebody).flatMap((value) => value.definition ?? []))(
  "each option of $kind has hover text",
  ({ options, summary }) => {
    const isShown = ([name, { description }]) => declarations.includes(`/** ${description} */ ${name}:`);
    expect(
      Object.entries(options?.() ?? {})
        .filter((entry) => !isShown(entry))
        .map(([name]) => name),
    ).toEqual([]);
    expect(summary).toMatch(/\.$/);
  },
);
