/** Calibration, thresholds and intervals, as train and tune ask for them and report them. */
import { quote } from "../data/errors.js";
import { figureText } from "../data/figures.js";
import type { Labels } from "../data/labels.js";
import type { Fitted, Learner } from "../data/learner.js";
import { columnOf } from "../data/matrix.js";
import { foldWhere } from "../evaluation/splits.js";
import { type Block, curvesWhole, MOST_LINES, type Series } from "../report/document.js";
import type { DecisionOptions } from "../workflow/auto/deciding.js";
import { type DecisionFigures, decisionFigures } from "../workflow/auto/decision-figures.js";
import type { Problem } from "../workflow/auto/problem.js";
import { CALIBRATION_METHODS, CalibratedModel } from "../workflow/decisions/calibrated.js";
import { thresholdScoreNames } from "../workflow/decisions/goals.js";
import { IntervalModel } from "../workflow/decisions/intervals.js";
import { reliabilityBands } from "../workflow/decisions/reliability.js";
import { SCORE_WORDS } from "../workflow/decisions/scores.js";
import { ThresholdModel } from "../workflow/decisions/threshold.js";
import { crossValidate } from "../workflow/validation/cross-validate.js";
import type { OutOfFold } from "../workflow/validation/out-of-fold.js";
import { layersOf } from "./final-model.js";
import { flag, grouped, numberFlag } from "./flags.js";

const costFlag = (syntax: string, help: string) =>
  numberFlag(syntax, help, (cost) => cost > 0 && cost < Infinity, "a number above 0");

export const decisionFlags = () =>
  grouped("Decisions:", [
    flag("--calibrate [method]", "make the probabilities mean what they say").choices(CALIBRATION_METHODS),
    costFlag("--false-positive-cost <cost>", "choose the threshold that costs least; the other cost is 1 by default"),
    costFlag("--false-negative-cost <cost>", "the same, for missing a row of the positive class"),
    flag("--threshold-for <score>", "choose the threshold with the best score").choices(thresholdScoreNames()),
    numberFlag(
      "--coverage <share>",
      "give each number an interval, which holds this share of the targets",
      (share) => share > 0 && share < 1,
      "between 0 and 1, such as 0.9",
    ),
  ]);

export function decisionOptions(flags: DecisionOptions): DecisionOptions {
  const { calibrate, falsePositiveCost, falseNegativeCost, thresholdFor, coverage } = flags;
  return { calibrate, falsePositiveCost, falseNegativeCost, thresholdFor, coverage };
}

/** What a model has decided, for JSON and in words. */
export function decided(model: Fitted): { facts: object; blocks: Block[] } {
  const all = layersOf(model).flatMap((layer): { facts: object; text?: string }[] => {
    if (layer instanceof CalibratedModel) return [{ facts: { calibration: layer.method } }];
    if (layer instanceof IntervalModel) {
      const { coverage } = layer;
      return [{ facts: { coverage }, text: `Intervals: meant to hold ${percent(coverage)} of new rows' targets.` }];
    }
    if (!(layer instanceof ThresholdModel)) return [];
    const { threshold, posLabel } = layer;
    const when = Number.isFinite(threshold)
      ? `from a ${SCORE_WORDS[layer.state.reads]} of ${figureText(threshold)}`
      : `for ${threshold > 0 ? "no" : "every"} row, since no cut did better`;
    const facts = { threshold: Number.isFinite(threshold) ? threshold : String(threshold), posLabel };
    return [{ facts, text: `Threshold: ${quote(posLabel)} is predicted ${when}.` }];
  });
  return {
    facts: Object.assign({}, ...all.map(({ facts }) => facts)),
    blocks: all.flatMap(({ text }) => (text ? { type: "text", text } : [])),
  };
}

/** A tree is shown as it was grown, before any decision. */
export function leafCaveatOf(model: Fitted): string | undefined {
  const layers = layersOf(model);
  const changes = [
    layers.some((layer) => layer instanceof CalibratedModel) && "calibration",
    layers.some((layer) => layer instanceof ThresholdModel) && "the threshold",
  ].filter(Boolean);
  if (changes.length === 0) return undefined;
  return `Each leaf names its likeliest class before ${changes.join(" and ")}, so the model may predict another there.`;
}

export function figureBlocks({ calibration, threshold, intervals }: DecisionFigures = {}, where = ""): Block[] {
  const before = calibration?.uncalibrated;
  const lines = [
    calibration &&
      `calibrated: log loss ${calibration.logLoss.toFixed(3)}, Brier ${calibration.brier.toFixed(3)}` +
        (before ? `, against ${before.logLoss.toFixed(3)} and ${before.brier.toFixed(3)} uncalibrated` : ""),
    threshold &&
      `threshold: ${threshold.measure} ${figureText(threshold.value)}, ` +
        `against ${figureText(threshold.plain)} by predicting the likeliest class`,
    intervals &&
      `intervals: held ${percent(intervals.coverage)} of the targets, mean width ${figureText(intervals.meanWidth)}`,
  ];
  return lines.flatMap((text) => (text ? { type: "text", text: text + where } : []));
}

/** The figures on the rows that a search never saw, with the decisions made on the others. */
export function heldOutFigures(problem: Problem, bare: Learner, testRows: Int32Array): DecisionFigures | undefined {
  if (!problem.decisions || testRows.length === 0) return undefined;
  const marks = new Int32Array(problem.y.length);
  for (const row of testRows) marks[row] = 1;
  const cv = { kind: "heldOut", options: { nSplits: 1 }, split: () => [foldWhere(marks, 1)] };
  // Only the answers are wanted, and these rows may have no score of the usual kind.
  const options = { cv, groups: problem.groups, scoring: () => 0, predictions: true };
  const answersOf = (learner: Learner) =>
    crossValidate(learner, problem.featuresFor([learner]), problem.y, options).outOfFold as OutOfFold;
  return decisionFigures(problem, answersOf(problem.decided(bare)), problem.decisions.method && answersOf(bare));
}

/** Rows in bands of like probability, against how many of them were of the class. */
export function reliabilityBlocks(y: Labels, answers?: OutOfFold, bare?: OutOfFold, posLabel?: unknown): Block[] {
  if (!answers?.probabilities) return [];
  const { rows, classes } = answers;
  const shown = classes.length === 2 ? [posLabel ?? classes[1]] : classes.slice(0, MOST_LINES);
  const weights = new Float64Array(rows.length).fill(1);
  const seriesOf = (scored: OutOfFold | undefined, suffix: string) =>
    classes.flatMap((label, code): Series[] => {
      if (!scored?.probabilities || !shown.includes(label)) return [];
      const hits = rows.map((row) => Number(y[row] === label));
      const bands = reliabilityBands({ scores: columnOf(scored.probabilities, code), hits, weights });
      return [{ name: `${label}${suffix}`, x: bands.map(({ score }) => score), y: bands.map(({ share }) => share) }];
    });
  const series = [...seriesOf(answers, ""), ...(shown.length === 1 ? seriesOf(bare, ", uncalibrated") : [])];
  const axes = { xLabel: "predicted probability", yLabel: "share of the rows in the class" };
  return [
    {
      type: "chart",
      title: "Reliability, cross-validated",
      chart: { kind: "lines", ...axes, series, diagonal: true, whole: curvesWhole(classes) },
    },
  ];
}

function percent(share: number): string {
  return `${Number((100 * share).toFixed(1))}%`;
}
