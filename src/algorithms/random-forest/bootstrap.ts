/** Each tree's sample of the rows, as a weight for each row: the number of times that it was drawn. */
import { withClassWeights } from "../../data/class-weights.js";
import { OptionError } from "../../data/errors.js";
import type { EncodedLabels } from "../../data/labels.js";
import { say, setting } from "../../data/message.js";
import type { Random } from "../../data/random.js";
import { indices } from "../../data/vector.js";
import { checkedTotal, type Examples } from "../cart/examples.js";
import type { ForestSettings } from "./options.js";

/** With so many draws for each row, every tree sees all the rows almost equally, and more would only take time. */
const MAX_DRAWS_PER_ROW = 100;
/** These take a few milliseconds, so they are allowed however few the rows. */
const QUICK_DRAWS = 1_000_000;

export interface Bag {
  /** How many rows to draw, with replacement. Undefined to take every row as it is. */
  readonly draws: number | undefined;
  readonly weights: Float64Array | undefined;
  /** The running total of the weights, which are the rows' chances of being drawn. */
  readonly cumulative: Float64Array | undefined;
  /** The classes to give equal weight within each sample. */
  readonly balanced: EncodedLabels | undefined;
}

export function bagFor(settings: ForestSettings, { X: { rows }, targets, weights }: Examples): Bag {
  const { bootstrap, maxSamples, classWeight } = settings;
  if (weights) checkedTotal(weights);
  const available = weights?.reduce((count, weight) => count + Number(weight > 0), 0) ?? rows;
  const wanted = maxSamples ?? available;
  const draws = wanted < 1 ? Math.max(1, Math.round(wanted * available)) : wanted;
  checkDraws(draws, available);
  const cumulative = bootstrap ? weights?.slice() : undefined;
  for (let row = 1; cumulative && row < rows; row++) cumulative[row] += cumulative[row - 1];
  const labels = { classes: Array.from(indices(targets.classCount)), codes: targets.y as Int32Array };
  const balanced = classWeight === "balanced_subsample" ? labels : undefined;
  return { draws: bootstrap ? draws : undefined, weights, cumulative, balanced };
}

function checkDraws(draws: number, rows: number): void {
  const most = Math.max(MAX_DRAWS_PER_ROW * rows, QUICK_DRAWS);
  if (draws <= most) return;
  const remedy = say`For as many draws as rows, leave ${setting("maxSamples")} out.`;
  throw new OptionError(
    say`A sample of ${draws} draws from ${rows} rows is over the limit of ${most}. ${remedy}`,
    "maxSamples",
  );
}

export function drawBag({ draws, weights, cumulative, balanced }: Bag, random: Random, into: Float64Array): void {
  into.fill(draws === undefined ? 1 : 0);
  if (draws === undefined && weights) into.set(weights);
  for (let draw = 0; draw < (draws ?? 0); draw++) {
    into[cumulative ? random.byWeight(cumulative) : random.below(into.length)]++;
  }
  if (balanced) into.set(withClassWeights("balanced", balanced, into) ?? into);
}
