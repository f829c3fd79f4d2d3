import { OptionError, quote } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { takeRows } from "../../data/frame.js";
import type { Label } from "../../data/labels.js";
import type { Fitted, Learner } from "../../data/learner.js";
import { argMax, indices } from "../../data/vector.js";
import { batchHoldOut } from "../../evaluation/batch-hold-out.js";
import { takeValues } from "../../evaluation/train-test-split.js";
import type { Block } from "../../report/document.js";
import { algorithmNames, findAlgorithm, namesakes } from "../../workflow/auto/algorithms.js";
import { type Assessment, assessmentInput, inContext } from "../../workflow/auto/assessment.js";
import type { Problem } from "../../workflow/auto/problem.js";
import { type Batch, fitBatches } from "../../workflow/preprocessing/fit-batches.js";
import { lastLearner } from "../../workflow/validation/with-params.js";
import type { CommandSpec } from "../command.js";
import { decided, decisionFlags, figureBlocks, reliabilityBlocks } from "../decisions.js";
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
import { type Input, isStreamed, openInput, problemOf } from "../input.js";
import { checkTreeFlags, modelBlocks, modelCharts, modelFacts, type TreeFlags, writeTree } from "../model-blocks.js";
import { saveModelFile } from "../model-file.js";
import { withRunner } from "../runner.js";
import { RunningScore } from "../running-score.js";
import {
  noteFolds,
  outOfFoldBlocks,
  scoresJson,
  scoreText,
  scoringText,
  shuffledImportances,
} from "../score-blocks.js";
import type { Session } from "../session.js";
import { parseSettings } from "../settings.js";

interface TrainFlags extends ValidationFlags, BatchFlags, TreeFlags {
  readonly algorithm?: string;
}

interface Trained {
  readonly model: Fitted;
  readonly verdict: string;
  /** What to read the score against. */
  readonly context?: readonly Block[];
  readonly json: object;
  readonly extras?: () => Block[];
}

/** In batches there are no folds: about one row in this many is held out instead. */
const HOLD_OUT_EVERY = 10;
const MOST_RARE_CLASSES_SHOWN = 5;

export const train: CommandSpec<TrainFlags> = {
  usage: "train <file>",
  summary: "cross-validate an algorithm, then fit it on all rows",
  flags: () => [
    flag("--algorithm <name>", `${algorithmNames("classification", "regression").join(", ")}; the default is cart`),
    flag("--out <file>", "save the model with its preprocessing"),
    explainFlag(),
    ...treeFlags(),
    batchFlag(),
    ...validationFlags(),
    ...decisionFlags(),
    ...outputFlags(),
  ],
  algorithm: (name = "cart") => namesakes(name, "classification", "regression"),
  async run([file], flags, session) {
    const named = findAlgorithm(flags.algorithm ?? "cart", "classification", "regression");
    checkTreeFlags(flags, named.isTree ?? false);
    const streamed = isStreamed(file, flags, named);
    const input = await openInput(file, flags, session, { streamed });
    const problem = problemOf(input, flags, session);
    const asked = flags.algorithm ?? (flags.tree || flags.rules ? named.name : undefined);
    const algorithm = findAlgorithm(asked ?? problem.defaultAlgorithm, problem.task).name;
    const learner = problem.bareLearner(asked, parseSettings(flags.set));
    const { ccpAlpha }: { ccpAlpha?: unknown } = lastLearner(learner).options;
    if (ccpAlpha === "cv" && !streamed)
      session.note("Pruning by inner cross-validation. For the whole tree, add --set ccpAlpha=0.");

    const {
      model,
      verdict,
      context = [],
      json,
      extras,
    } = await (streamed
      ? trainInBatches(learner, problem, input, flags)
      : trainWhole(learner, problem, flags, session));
    await saveModelFile(flags.out, model, input.first, problem.target, session);
    await writeTree(model, flags, session);
    const { target, task, leftOut, leaks } = problem;
    await session.finish({
      title: `${algorithm} on ${file}`,
      json: {
        algorithm,
        task,
        target,
        classes: model.classes,
        leftOut,
        leaks,
        ...json,
        model: { ...modelFacts(model), ...decided(model).facts },
      },
      get blocks(): Block[] {
        return [{ type: "text", text: `${algorithm}: ${verdict}` }, ...context, ...modelBlocks(model, flags)];
      },
      extras: () => [...modelCharts(model), ...(extras?.() ?? [])],
    });
  },
};

function trainWhole(bare: Learner, problem: Problem, flags: TrainFlags, session: Session): Promise<Trained> {
  const { y } = problem;
  const learner = problem.decided(bare);
  return withRunner(flags.queue, async (runner) => {
    const watching = { predictions: flags.report !== undefined, onProgress: session.progress("Cross-validating") };
    const [X, , options] = assessmentInput(problem, learner, watching);
    const validated = flags.cv === 0 ? undefined : await runner.crossValidate(learner, X, y, options);
    // Only its answers are wanted, and it may not have the probabilities that the chosen score needs.
    const asBare = { ...options, scoring: undefined, onProgress: undefined };
    const uncalibrated =
      validated && problem.decisions?.method && (await runner.crossValidate(bare, X, y, asBare)).outOfFold;
    const cv = validated && inContext(problem, validated, uncalibrated);
    if (cv) noteFolds(cv, session);
    const toFit = flags.out ? problem.forSaving(learner, parseSettings(flags.set)) : learner;
    const model = await runner.fit(toFit, X, y, session.watch("Fitting"));
    const importances = () => ("featureImportances" in finalOf(model) ? [] : shuffledImportances(bare, problem));
    return {
      model,
      verdict: `${cv ? `${scoreText(scoringText(cv), cv)}, then ` : ""}fitted on ${counted(y.length, "row")}`,
      context: cv && contextBlocks(cv, problem),
      json: {
        rows: y.length,
        posLabel: problem.posLabel,
        copies: cv?.copies,
        cv: cv && { scoring: cv.scoring, ...scoresJson(cv) },
        baseline: cv && scoresJson(cv.baseline),
        rareClasses: cv?.rareClasses,
        decisions: cv?.decisions,
      },
      extras: () => [
        ...importances(),
        ...outOfFoldBlocks(y, cv?.outOfFold),
        ...reliabilityBlocks(y, cv?.outOfFold, uncalibrated, problem.posLabel),
      ],
    };
  });
}

function baselineText(scoring: string, score: number, { task }: Problem): string {
  const guess = task === "regression" ? "the mean" : "the commonest class";
  return `baseline: ${scoring} ${score.toFixed(3)}, by always predicting ${guess}`;
}

function contextBlocks(cv: Assessment, problem: Problem): Block[] {
  const lines = cv.rareClasses
    .slice(0, MOST_RARE_CLASSES_SHOWN)
    .map(
      ({ label, support, precision, recall }) =>
        `rare class ${quote(label)} (${counted(support, "row")}): precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}`,
    );
  const unshown = cv.rareClasses.length - lines.length;
  if (unshown > 0) lines.push(`--json has ${counted(unshown, "more rare class", "more rare classes")}.`);
  const texts = [baselineText(scoringText(cv), cv.baseline.mean, problem), ...lines];
  return [...texts.map((text): Block => ({ type: "text", text })), ...figureBlocks(cv.decisions)];
}

/** A first pass fits nine rows in ten. The second scores that model on the tenth while it fits them all. */
async function trainInBatches(learner: Learner, problem: Problem, input: Input, flags: TrainFlags): Promise<Trained> {
  if (
    flags.group ||
    flags.timeOrdered ||
    flags.time !== undefined ||
    flags.queue ||
    (flags.scoring ?? "accuracy") !== "accuracy"
  ) {
    throw new OptionError(
      "Training in batches scores accuracy on a tenth of the rows, so it takes no --group, --time-ordered, --queue or --scoring.",
    );
  }
  const holdOut = flags.cv === 0 ? undefined : batchHoldOut(problem.featuresFor([learner]), HOLD_OUT_EVERY);
  let rows = 0;
  async function* batches(visit: (all: Required<Batch>, some: (heldOut: boolean) => Required<Batch>) => Batch) {
    rows = 0;
    for await (const part of input.parts()) {
      const examples = problem.examplesOf(part);
      const [X, y] = [problem.featuresFor([learner], examples), examples.y];
      const isHeldOut = holdOut?.(X, rows);
      const some = (heldOut: boolean) => {
        const chosen = indices(y.length).filter((row) => isHeldOut?.[row] === heldOut);
        return { X: takeRows(X, chosen), y: takeValues(y, chosen) };
      };
      rows += y.length;
      const batch = visit({ X, y }, some);
      if (batch.y?.length) yield batch;
    }
  }
  // Every pass adds to these, which leaves the commonest the same.
  const classSizes = new Map<Label, number>();
  const counting = (batch: Required<Batch>) => {
    for (const label of Array.from(batch.y) as Label[]) classSizes.set(label, (classSizes.get(label) ?? 0) + 1);
    return batch;
  };
  const trial = holdOut && (await fitBatches(learner, () => batches((_, some) => counting(some(false)))));
  const commonest = [...classSizes.keys()][argMax([...classSizes.values()])];
  let [score, guessed] = [new RunningScore(), new RunningScore()];
  const model = await fitBatches(learner, () => {
    [score, guessed] = [new RunningScore(trial?.classes), new RunningScore(trial?.classes)];
    return batches((all, some) => {
      const tested = trial?.predict && some(true);
      if (tested) score.add(tested.y, trial.predict?.(tested.X) ?? []);
      if (tested) guessed.add(tested.y, new Array(tested.y.length).fill(commonest));
      return all;
    });
  });
  const [result, baseline] = [score.result, guessed.result];
  const tested = result ? `accuracy ${result.score.toFixed(3)} on ${counted(result.rows, "held-out row")}, then ` : "";
  return {
    model,
    verdict: `${tested}fitted on ${counted(rows, "row")} in batches`,
    context: baseline && [{ type: "text", text: baselineText(baseline.scoring, baseline.score, problem) }],
    json: { rows, holdOut: result && { ...result, baseline: baseline?.score } },
  };
}
