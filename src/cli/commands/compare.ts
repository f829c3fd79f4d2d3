import { messageOf } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { say } from "../../data/message.js";
import type { Block } from "../../report/document.js";
import type { CommandSpec } from "../command.js";
import { flag, listFlag, outputFlags, type ValidationFlags, validationFlags } from "../flags.js";
import { openInput, problemOf } from "../input.js";
import { saveModelFile } from "../model-file.js";
import { withRunner } from "../runner.js";
import {
  leaderboard,
  noteFolds,
  outOfFoldBlocks,
  scoresJson,
  scoreText,
  scoringText,
  shuffledImportances,
} from "../score-blocks.js";
import { parseSettings } from "../settings.js";

interface CompareFlags extends ValidationFlags {
  readonly algorithm?: string[];
}

export const compare: CommandSpec<CompareFlags> = {
  usage: "compare <file>",
  summary: "cross-validate every suitable algorithm on the same folds, best first",
  flags: () => [
    listFlag("--algorithm <name>", "compare only these"),
    flag("--out <file>", "fit the best on all rows and save it"),
    ...validationFlags(),
    ...outputFlags(),
  ],
  async run([file], flags, session) {
    const input = await openInput(file, flags, session);
    const problem = problemOf(input, flags, session);
    const settings = parseSettings(flags.set);
    const learners = problem.contenders(
      flags.algorithm?.flatMap((names) => names.split(",")),
      settings,
    );
    const [X, { y }] = [problem.featuresFor(Object.values(learners)), problem];
    const options = (label: string) => ({ ...problem.selection(), onProgress: session.progress(label) });
    await withRunner(flags.queue, async (runner) => {
      const comparison = await runner.compareLearners(learners, X, y, options("Comparing"));
      const { results, failures, posLabel, copies } = comparison;
      const scoring = scoringText(comparison);
      for (const { name, error } of failures) session.note(say`${name} failed: ${messageOf(error)}`);
      noteFolds({ copies, warnings: results.flatMap(({ warnings }) => warnings) }, session);
      const { name: best, scores, mean: bestMean } = results[0];
      if (results.some(({ name, mean }) => name === "baseline" && mean >= bestMean)) {
        session.note("Warning: No algorithm beats the baseline, which ignores every column.");
      }
      const winner = learners[best];
      if (flags.out)
        await saveModelFile(
          flags.out,
          await runner.fit(
            problem.forSaving(winner, settings),
            problem.featuresFor([winner]),
            y,
            session.watch(`Fitting ${best}`),
          ),
          input.first,
          problem.target,
          session,
        );
      const lead = `Best: ${best}, with ${scoreText(scoring, results[0])}.`;
      const detail = flags.report
        ? await runner.crossValidate(winner, X, y, { ...options("Drawing"), predictions: true })
        : undefined;

      const rows = results.map(({ name, mean, std, seconds }) => [name, mean, std, `${seconds.toFixed(2)} s`]);
      const table: Block = {
        type: "table",
        title: `${scoring} over ${counted(scores.length, "fold")}, best first`,
        columns: ["algorithm", "mean", "deviation", "time"],
        rows,
      };
      const { target, task, leftOut, leaks } = problem;
      const ranked = results.map((result) => ({ algorithm: result.name, ...scoresJson(result) }));
      const failed = failures.map(({ name, error }) => ({ algorithm: name, error: error.message }));
      await session.finish({
        title: `Algorithms compared on ${file}`,
        json: {
          task,
          target,
          scoring: comparison.scoring,
          posLabel,
          copies,
          results: ranked,
          failures: failed,
          leftOut,
          leaks,
        },
        blocks: [table, { type: "text", text: lead }],
        extras: () => [
          leaderboard(
            scoring,
            results.map(({ name }) => name),
            results,
          ),
          ...outOfFoldBlocks(y, detail?.outOfFold, `, for ${best}`),
          ...shuffledImportances(winner, problem),
        ],
      });
    });
  },
};
