import { OptionError } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { takeRows } from "../../data/frame.js";
import type { Fitted, Learner } from "../../data/learner.js";
import { indices } from "../../data/vector.js";
import { takeValues } from "../../evaluation/train-test-split.js";
import type { Block } from "../../report/document.js";
import { type Batch, fitBatches } from "../../workflow/preprocessing/fit-batches.js";
import { lastLearner } from "../../workflow/validation/with-params.js";
import { algorithmName, algorithmNames, forSaving } from "../algorithms.js";
import type { CommandSpec } from "../command.js";
import { finalOf } from "../final-model.js";
import {
  type BatchFlags,
  batchFlag,
  explainFlag,
  flag,
  outputFlags,
  treeFlags,
  type ValidationFlags,
  validationFlags,
} from "../flags.js";
import { type Input, isLarge, openInput } from "../input.js";
import { checkTreeFlags, modelBlocks, modelCharts, modelFacts, type TreeFlags, writeTree } from "../model-blocks.js";
import { saveModelFile } from "../model-file.js";
import { Problem } from "../problem.js";
import { withRunner } from "../runner.js";
import { RunningScore } from "../running-score.js";
import { outOfFoldBlocks, scoresJson, scoreText, shuffledImportances } from "../score-blocks.js";
import type { Session } from "../session.js";

interface TrainFlags extends ValidationFlags, BatchFlags, TreeFlags {
  readonly algorithm: string;
}

interface Trained {
  readonly model: Fitted;
  readonly verdict: string;
  readonly json: object;
  readonly extras?: () => Block[];
}

/** In batches there are no folds: one row in this many is held out instead. */
const HOLD_OUT_EVERY = 10;

export const train: CommandSpec<TrainFlags> = {
  usage: "train <file>",
  summary: "cross-validate an algorithm, then fit it on all rows",
  flags: () => [
    flag("--algorithm <name>", algorithmNames("classification").join(", ")).default("cart"),
    flag("--out <file>", "save the model with its preprocessing"),
    explainFlag(),
    ...treeFlags(),
    batchFlag(),
    ...validationFlags(),
    ...outputFlags(),
  ],
  async run([file], flags, session) {
    const named = algorithmName(flags.algorithm, "classification");
    checkTreeFlags(flags, named === "cart" || named === "c45");
    const streamed = flags.batchRows !== undefined || (/bayes|-nb$/.test(named) && isLarge(file));
    const input = await openInput(file, flags, session, streamed);
    const problem = new Problem(input, flags, session);
    const algorithm = algorithmName(named, problem.task);
    const learner = problem.learner(algorithm);
    const leaks = streamed ? [] : problem.warnOfLeaks();
    const { ccpAlpha }: { ccpAlpha?: unknown } = lastLearner(learner).options;
    if (ccpAlpha === "cv" && !streamed)
      session.note("Pruning by inner cross-validation. For the whole tree, add --set ccpAlpha=0.");

    const { model, verdict, json, extras } = await (streamed
      ? trainInBatches(learner, problem, input, flags)
      : trainWhole(learner, problem, flags, session));
    await saveModelFile(flags.out, model, problem, session);
    await writeTree(model, flags, session);
    const { target, task, plan } = problem;
    await session.finish({
      title: `${algorithm} on ${file}`,
      json: {
        algorithm,
        task,
        target,
        classes: model.classes,
        leftOut: plan.leftOut,
        leaks,
        ...json,
        model: modelFacts(model),
      },
      blocks: [{ type: "text", text: `${algorithm}: ${verdict}` }, ...modelBlocks(model, flags)],
      extras: () => [...modelCharts(model), ...(extras?.() ?? [])],
    });
  },
};

function trainWhole(learner: Learner, problem: Problem, flags: TrainFlags, session: Session): Promise<Trained> {
  const X = problem.featuresFor([learner]);
  const { y } = problem.examples;
  return withRunner(flags.queue, async (runner) => {
    const predictions = flags.report !== undefined;
    const cv =
      flags.cv === 0
        ? undefined
        : await runner.crossValidate(learner, X, y, { ...problem.validation("Cross-validating"), predictions });
    for (const warning of cv?.warnings ?? []) session.note(warning);
    const model = await runner.fit(forSaving(learner, flags), X, y, session.watch("Fitting"));
    const importances = () =>
      "featureImportances" in finalOf(model) ? [] : shuffledImportances(learner, problem.examples);
    return {
      model,
      verdict: `${cv ? `${scoreText(cv.scoring, cv)}, then ` : ""}fitted on ${counted(y.length, "row")}`,
      json: { rows: y.length, cv: cv && { scoring: cv.scoring, ...scoresJson(cv) } },
      extras: () => [...importances(), ...outOfFoldBlocks(y, cv?.outOfFold)],
    };
  });
}

/** A first pass fits nine rows in ten. The second scores that model on the tenth while it fits them all. */
async function trainInBatches(learner: Learner, problem: Problem, input: Input, flags: TrainFlags): Promise<Trained> {
  if (flags.group || flags.timeOrdered || flags.queue || (flags.scoring ?? "accuracy") !== "accuracy") {
    throw new OptionError(
      "Training in batches scores accuracy on every tenth row, so it takes no --group, --time-ordered, --queue or --scoring.",
    );
  }
  let rows = 0;
  async function* batches(visit: (all: Required<Batch>, some: (heldOut: boolean) => Required<Batch>) => Batch) {
    rows = 0;
    for await (const part of input.parts()) {
      const examples = problem.examplesOf(part);
      const [X, y, first] = [problem.featuresFor([learner], examples), examples.y, rows];
      const some = (heldOut: boolean) => {
        const chosen = indices(y.length).filter((row) => ((first + row + 1) % HOLD_OUT_EVERY === 0) === heldOut);
        return { X: takeRows(X, chosen), y: takeValues(y, chosen) };
      };
      rows += y.length;
      const batch = visit({ X, y }, some);
      if (batch.y?.length) yield batch;
    }
  }
  const trial = flags.cv === 0 ? undefined : await fitBatches(learner, () => batches((_, some) => some(false)));
  let score = new RunningScore();
  const model = await fitBatches(learner, () => {
    score = new RunningScore(trial?.classes);
    return batches((all, some) => {
      const tested = trial?.predict && some(true);
      if (tested) score.add(tested.y, trial.predict?.(tested.X) ?? []);
      return all;
    });
  });
  const { result } = score;
  const tested = result ? `accuracy ${result.score.toFixed(3)} on ${counted(result.rows, "held-out row")}, then ` : "";
  return { model, verdict: `${tested}fitted on ${counted(rows, "row")} in batches`, json: { rows, holdOut: result } };
}
