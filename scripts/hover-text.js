// An option's one description is a string in its `option(...)`, so the command and the playground can show it. This
// copies each into the declarations as a comment, which is what an editor shows on hover.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";

const TYPES = "dist/commonjs/types";
const OPTION = /^( *)((?:readonly )?\w+\??: (?:import\("[^"]+"\)\.)?Option<("(?:[^"\\]|\\.)*"))/gm;

for (const name of readdirSync(TYPES, { recursive: true }).filter((name) => name.endsWith(".d.ts"))) {
  const text = readFileSync(`${TYPES}/${name}`, "utf8");
  const commented = text.replace(
    OPTION,
    (_, indent, line, said) => `${indent}/** ${JSON.parse(said)} */\n${indent}${line}`,
  );
  if (commented !== text) writeFileSync(`${TYPES}/${name}`, commented);
}
