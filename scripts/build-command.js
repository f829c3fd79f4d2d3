// The command has files of its own, as few as may be, since Node takes about a millisecond to find and link each.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

const PROGRAM = resolve("src/cli/program.ts");

export async function buildCommand(options) {
  const command = { ...options, entryPoints: ["src/cli.ts"], inject: [] };
  const { metafile } = await build({ ...command, write: false });
  const later = Object.values(metafile.outputs).flatMap(({ entryPoint }) => (entryPoint ? resolve(entryPoint) : []));
  // esbuild makes a file for each set of entries that share code. Whatever is imported later finds the program loaded,
  // so it may as well import all of it, and then the program stays in one piece.
  const afterProgram = ({ path }) => {
    if (!later.includes(path) || path === PROGRAM || path === resolve("src/cli.ts")) return undefined;
    return {
      contents: `${readFileSync(path, "utf8")}\nexport { main } from ${JSON.stringify(PROGRAM)};`,
      loader: "ts",
    };
  };
  const setup = ({ onLoad }) => onLoad({ filter: /./ }, afterProgram);
  return build({ ...command, plugins: [{ name: "after-program", setup }] });
}
