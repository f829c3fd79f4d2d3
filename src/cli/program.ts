import { readFileSync } from "node:fs";
import { Command } from "commander";
import { configure } from "../compute/threads/settings.js";
import { expectOneJob } from "../compute/threads/team.js";
import { messageOf, OrebodyError } from "../data/errors.js";
import { asLimitError } from "../data/exhaustion.js";
import { explained } from "../io/files.js";
import { printable } from "../report/text.js";
import type { CommandSpec } from "./command.js";
import { describe } from "./commands/describe.js";
import { rank } from "./commands/rank.js";
import { asFlag } from "./flags.js";
import { optionHelp } from "./option-help.js";
import { checkOutputs } from "./outputs.js";
import { watchStandardStreams } from "./print.js";
import { Session } from "./session.js";

/** These use no learner, so they start without the catalogue, which is most of the code. */
const WITHOUT_LEARNERS: readonly CommandSpec<never>[] = [describe, rank];

/** The flags that name a file to write. */
const OUTPUTS = ["out", "report", "model", "tree", "note"];

export async function main(argv: readonly string[]): Promise<void> {
  watchStandardStreams((error) => fail(explained(error, "write to standard output")));
  expectOneJob();
  const { version, description } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
  const program = new Command("orebody").description(description).version(version);
  program.configureOutput({ outputError: (message) => complain(message.replace(/^error: /, "")) });
  const asked = WITHOUT_LEARNERS.find(({ usage }) => usage.startsWith(`${argv[2]} `));
  for (const spec of asked ? [asked] : await allCommands()) {
    const command = program.command(spec.usage).description(spec.summary);
    // Setting up every command's flags would slow each start.
    if (argv.includes(command.name())) add(command, spec);
  }
  await program.parseAsync(argv);
}

async function allCommands(): Promise<readonly CommandSpec<never>[]> {
  const { COMMANDS } = await import("./commands/index.js");
  // Node 20 optimises so early that a short fit spends more on it than it gains. This waits about four times as long.
  if (process.version.startsWith("v20."))
    process.getBuiltinModule("node:v8").setFlagsFromString("--interrupt-budget=500000");
  return COMMANDS;
}

function add(command: Command, { flags: flagsOf, algorithm, run }: CommandSpec<never>): void {
  const options = flagsOf();
  command.addHelpText("after", () => {
    try {
      return algorithm ? optionHelp(algorithm(command.opts().algorithm)) : "";
    } catch (error) {
      return `\n${printable((error as Error).message)}`;
    }
  });
  for (const option of options) command.addOption(option);
  command.action(async () => {
    const flags = command.opts();
    const session = new Session([...command.args, flags.test ?? []].flat(), flags, (remedy) => asFlag(remedy, options));
    try {
      if (flags.threads) configure({ threads: flags.threads });
      await checkOutputs(
        [...command.args, flags.repeat ?? [], flags.test ?? []].flat(),
        OUTPUTS.flatMap((name) => flags[name] ?? []),
      );
      await run(command.args, flags as never, session);
    } catch (error) {
      session.failures.push(error);
    }
    session.endProgress();
    for (const error of session.failures) fail(asLimitError(error), session);
  });
}

function fail(error: unknown, session?: Session): void {
  if (process.env.OREBODY_DEBUG) throw error;
  complain(
    error instanceof OrebodyError
      ? (session?.worded(messageOf(error)) ?? error.message)
      : `${error}. Set OREBODY_DEBUG=1 to see where.`,
  );
  process.exitCode = 1;
}

function complain(message: string): void {
  const withoutPasswords = message.replace(/(\w:\/\/)\S*@/g, "$1***@");
  process.stderr.write(`orebody: ${printable(withoutPasswords.trim().replaceAll("\n", " "))}\n`);
}
