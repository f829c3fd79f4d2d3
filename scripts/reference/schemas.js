// An option's default and range are values, which types do not hold. So its schema is run, in the file where it is written.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { relative } from "node:path";
import { build } from "esbuild";

/** Gives each option of these exports what `optionFacts` knows, and each learner its `task`. */
export async function addSchemas(exported) {
  const entries = exported
    .flatMap(({ options = [], members = [] }) => [...options, ...members])
    .filter(({ schema }) => schema);
  const files = [...new Set(entries.map(({ file }) => file))];
  const exposed = (file) =>
    entries
      .map((entry, at) => (entry.file === file ? `\nexport const schema${at} = () => (${entry.schema});` : ""))
      .join("");
  const contents = [
    'export * as library from "./src/index.ts";',
    'export { optionFacts } from "./src/data/option-facts.ts";',
    ...entries.map(({ file }, at) => `export { schema${at} } from "./${file}";`),
  ].join("\n");
  const expose = (bundler) =>
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => {
      const file = relative(".", path).replaceAll("\\", "/");
      return files.includes(file) ? { contents: readFileSync(file, "utf8") + exposed(file), loader: "ts" } : undefined;
    });
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: "." },
    plugins: [{ name: "expose-schemas", setup: expose }],
    bundle: true,
    write: false,
    format: "cjs",
    platform: "node",
    packages: "external",
    logLevel: "error",
  });
  const module = {};
  new Function("module", "require", outputFiles[0].text)(module, createRequire(import.meta.url));
  const { library, optionFacts, ...schemas } = module.exports;

  const merged = (entry, facts) =>
    Object.assign(entry, facts, { description: entry?.description || facts.description });
  for (const [at, entry] of entries.entries()) {
    const schema = outsideItsFunction(schemas[`schema${at}`]);
    if (schema?.kind === "schema") merged(entry, optionFacts({ [entry.name]: schema })[0]);
  }
  for (const found of exported) {
    const { task, options } = library[found.name]?.definition ?? {};
    const declared = (name) => found.options.find((option) => option.name === name) ?? {};
    if (task)
      Object.assign(found, {
        task,
        options: optionFacts(options?.()).map((facts) => merged(declared(facts.name), facts)),
      });
  }
}

/** Undefined for a schema that needs the arguments of the function around it. Its type is shown instead. */
function outsideItsFunction(schema) {
  try {
    return schema();
  } catch (error) {
    if (!(error instanceof ReferenceError)) throw error;
  }
}
