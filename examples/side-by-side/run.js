// npm run from-scratch -- NAME FILE: runs a plain version on a file, and prints its answers beside the library's.
import { existsSync, readdirSync } from "node:fs";
import { basename, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { Command } from "commander";
import { OptionError, OrebodyError } from "orebody";
import { asFlag, columnFlags, countFlag, learnerFlags, scaleFlag, taskFlag } from "../../src/cli/flags.ts";
import { parseSettings } from "../../src/cli/settings.ts";
import { Message } from "../../src/data/message.ts";
import { printable } from "../../src/report/text.ts";
import { formatAnswers } from "./answers.js";
import { ownPredictor, predictors } from "./predictors.js";
import { unsupervised } from "./unsupervised.js";

const FOLDER = resolve(import.meta.dirname, "../from-scratch");
/** Most plain versions take time in proportion to the square of the rows. This many take seconds. */
const DEFAULT_ROWS = 300;

/**
 * How each file is run. `read` gives the input from the user's file. `options` are those that both versions take, with
 * their defaults. `run(plain, input, options)` gets the file's exports, and returns the answers (see answers.js).
 */
const TRIALS = { ...predictors, ...unsupervised };

const names = readdirSync(FOLDER)
  .filter((name) => name.endsWith(".ts"))
  .map((name) => basename(name, ".ts"));

async function sideBySide(name, file, flags, note) {
  // Any path will do, so that a copy can be edited: its name says which algorithm it is.
  const path = name.endsWith(".ts") ? resolve(name) : `${FOLDER}/${name}.ts`;
  if (!existsSync(path)) throw new OptionError(`There is no ${name}. The plain versions are ${names.join(", ")}.`);
  const plain = await import(pathToFileURL(path).href);
  const trial = TRIALS[basename(path, ".ts")] ?? ownPredictor(plain, name);

  const [given, known] = [parseSettings(flags.set), Object.keys(trial.options ?? {})];
  const options = { ...trial.options };
  for (const [option, value] of Object.entries(given)) {
    if (!known.includes(option)) {
      throw new OptionError(`The plain ${name} has no option ${option}. It takes ${known.join(", ") || "none"}.`);
    }
    options[option] = value ?? options[option];
  }
  const input = await trial.read(file, { ...flags, note });
  const settings = Object.entries(options).map(([option, value]) => `${option}=${value}`);
  if (settings.length > 0) note(`Both use ${settings.join(", ")}. To change one, add --set OPTION=VALUE.`);
  if (trial.differs) note(`Expect differences: ${trial.differs}`);
  return formatAnswers(trial.run(plain, { ...input, seed: flags.seed, note }, options), flags.show);
}

const command = new Command("npm run from-scratch --")
  .description("Runs a plain version on your file, and prints its answers beside the library's.")
  .argument("<name>", `${names.join(", ")}; or the path of a .ts file`)
  .argument("<file>", "a table, baskets or links")
  .showHelpAfterError();
for (const option of [
  ...learnerFlags(),
  countFlag("--rows <n>", "use a sample of at most this many rows or baskets").default(DEFAULT_ROWS),
  countFlag("--show <n>", "print this many answers, those that differ first").default(10),
  scaleFlag(),
  taskFlag(),
  ...columnFlags("the column to predict; the default is the last"),
]) {
  command.addOption(option);
}
command.parse();

// npm runs a script in the clone's root, but paths are meant from where it was typed.
process.chdir(process.env.INIT_CWD ?? ".");
const worded = (message) => printable(message.worded?.((remedy) => asFlag(remedy, command.options)) ?? message);
try {
  const note = (message) => console.error(worded(message));
  console.log(await sideBySide(...command.args, { seed: 0, ...command.opts() }, note));
} catch (error) {
  // Any other error is in the code being edited, where the stack helps.
  if (!(error instanceof OrebodyError)) throw error;
  console.error(worded(new Message(error.parts)));
  process.exitCode = 1;
}
