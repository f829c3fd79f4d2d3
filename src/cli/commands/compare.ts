import { messageOf } from "../../data/errors.js";
import { say } from "../../data/message.js";
import { takeValues } from "../../evaluation/train-test-split.js";
import type { Block } from "../../report/document.js";
import { type Comparison, SIGNIFICANCE } from "../../workflow/validation/compare-learners.js";
import type { CommandSpec } from "../command.js";
import { flag, listFlag, outputFlags, type ValidationFlags, validationFlags } from "../flags.js";
import { openInput } from "../input.js";
import { problemOf } from "../learning.js";
import { saveModelFile } from "../model-file.js";
import { withRunner } from "../runner.js";
import {
  foldsText,
  leaderboard,
  noteFolds,
  overlaidRoc,
  predictionBlocks,
  scoresJson,
  scoreText,
  scoringText,
  shuffledImportances,
} from "../score-blocks.js";
import { parseSettings } from "../settings.js";
import { readTestFile, tested } from "../test-file.js";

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
    const testSet = await readTestFile(problem, input, flags, session);
    const watching = { predictions: flags.report !== undefined, onProgress: session.progress("Comparing") };
    await withRunner(flags.queue, async (runner) => {
      const comparison = await runner.compareLearners(learners, X, y, { ...problem.selection(), ...watching });
      const { results, ties, failures, posLabel, copies } = comparison;
      const scoring = scoringText(comparison);
      for (const { name, error } of failures) session.note(say`${name} failed: ${messageOf(error)}`);
      noteFolds({ copies, warnings: results.flatMap(({ warnings }) => warnings) }, session);
      const { name: best, mean: bestMean, outOfFold } = results[0];
      if (results.some(({ name, mean }) => name === "baseline" && mean >= bestMean)) {
        session.note("Warning: No algorithm beats the baseline, which ignores every column.");
      }
      const winner = learners[best];
      const toFit = flags.out ? problem.forSaving(winner, settings) : testSet && winner;
      const model =
        toFit && (await runner.fit(toFit, problem.featuresFor([winner]), y, session.watch(`Fitting ${best}`)));
      if (model) await saveModelFile(flags.out, model, input.first, problem, session);
      const test = tested(testSet, model, `${best}, fitted on all rows,`, session, comparison.scoring);

      const table: Block = {
        type: "table",
        title: `${scoring} over ${foldsText(results[0], flags.repeats)}, best first`,
        columns: ["algorithm", "mean", "deviation", "p against best", "time"],
        rows: results.map(({ name, mean, std, pValue, seconds }, at) => [
          name,
          mean,
          std,
          at > 0 ? pText(pValue) : "",
          `${seconds.toFixed(2)} s`,
        ]),
      };
      const { target, task, leftOut, leaks } = problem;
      const ranked = results.map((result) => ({
        algorithm: result.name,
        ...scoresJson(result),
        pValue: result.pValue,
      }));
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
          ties,
          test: test.json,
          failures: failed,
          leftOut,
          leaks,
        },
        blocks: [table, { type: "text", text: verdict(comparison, flags.repeats) }, ...test.blocks],
        extras: () => [
          leaderboard(
            scoring,
            results.map(({ name }) => name),
            results,
          ),
          ...overlaidRoc(y, results, problem.posLabel),
          ...(outOfFold
            ? predictionBlocks(takeValues(y, outOfFold.rows), outOfFold.predictions, `, for ${best}, cross-validated`)
            : []),
          ...test.charts(),
          ...shuffledImportances(winner, problem, session),
        ],
      });
    });
  },
};

/** Only a lead that the test can tell from luck is a win. */
function verdict(comparison: Comparison, repeats?: number): string {
  const { results, ties } = comparison;
  const leader = `${results[0].name}, with ${scoreText(scoringText(comparison), results[0], repeats)}.`;
  const test = "by the corrected resampled t-test";
  if (results.length === 1) return `Best: ${leader}`;
  if (ties.length === 0) return `Best: ${leader} It beats each of the others (p < ${SIGNIFICANCE}, ${test}).`;
  const others = [ties.slice(0, -1).join(", "), ties.at(-1)].filter(Boolean).join(" or ");
  return `No clear winner. The highest mean is that of ${leader} These folds cannot tell it from ${others} (p ≥ ${SIGNIFICANCE}, ${test}).`;
}

function pText(pValue: number): string {
  return pValue < 0.001 ? "<0.001" : pValue.toFixed(3).padStart(6);
}
