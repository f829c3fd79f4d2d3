// Writes docs/reference/ from the source. test/reference.test.js fails until this has been run.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { reference } from "./reference/pages.js";

const FOLDER = "docs/reference";

const { pages } = await reference();
rmSync(FOLDER, { recursive: true, force: true });
mkdirSync(FOLDER);
for (const [name, text] of Object.entries(pages)) writeFileSync(`${FOLDER}/${name}`, text);
