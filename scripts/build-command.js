// The command has files of its own, as few as may be, since Node takes about a millisecond to find and link each.
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { build } from "esbuild";

const ENTRY = resolve("src/cli.ts");
const PROGRAM = resolve("src/cli/program.ts");
const COMMANDS = resolve("src/cli/commands/index.ts");

export async function buildCommand(options) {
  const command = { ...options, entryPoints: [ENTRY], inject: [] };
  const { metafile } = await build({ ...command, write: false });
  const later = Object.values(metafile.outputs).flatMap(({ entryPoint }) => (entryPoint ? resolve(entryPoint) : []));
  // esbuild makes a file for each set of entries that share code. So whatever is imported later is made to import all
  // that comes before it, which leaves the program in one piece and the commands that learn in another.
  const withEarlier = ({ path }) => {
    if (!later.includes(path) || path === ENTRY || path === PROGRAM) return undefined;
    const earlier = path === COMMANDS || path.startsWith(resolve("src/io")) ? PROGRAM : COMMANDS;
    return { contents: `${readFileSync(path, "utf8")}\nexport * from ${JSON.stringify(earlier)};`, loader: "ts" };
  };
  const setup = ({ onLoad }) => onLoad({ filter: /\.ts$/ }, withEarlier);
  return build({ ...command, plugins: [{ name: "with-earlier", setup }] });
}
