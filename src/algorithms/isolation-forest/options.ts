import { contaminationOption } from "../../data/detector.js";
import { choice, either, flag, type Given, integer, option, type Parsed, seedOption } from "../../data/options.js";
import { countOrShare } from "../cart/options.js";

/** The paper finds that larger samples detect no better. */
const AUTO_SAMPLES = 256;
/** One row cannot be split. */
const MIN_SAMPLES = 2;

export const isolationForestOptions = () => ({
  nEstimators: option("The number of trees.", integer({ min: 1, max: 100_000 }), 100),
  maxSamples: option(
    'The rows drawn for each tree; below 1, a share of all. "auto" is 256, or all if there are fewer.',
    either(choice(["auto"]), countOrShare(MIN_SAMPLES)),
    "auto",
  ),
  contamination: contaminationOption(),
  maxFeatures: option(
    "The columns drawn for each tree; below 1, a share of all.",
    either(choice(["all", "sqrt", "log2"]), countOrShare(1)),
    "all",
  ),
  bootstrap: option("Draws the rows with replacement.", flag(), false),
  seed: seedOption(),
});

export type IsolationForestOptions = Given<ReturnType<typeof isolationForestOptions>>;
export type Settings = Parsed<ReturnType<typeof isolationForestOptions>>;

export function sampleSize({ maxSamples }: Settings, rows: number): number {
  const wanted = maxSamples === "auto" ? AUTO_SAMPLES : maxSamples;
  return Math.min(rows, wanted < 1 ? Math.max(MIN_SAMPLES, Math.floor(wanted * rows)) : wanted);
}
