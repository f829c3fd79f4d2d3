import type { Consumer } from "../../data/input.js";
import { flag, integer, option, real } from "../../data/options.js";
import { countAbove } from "./bernoulli.js";
import { addCount } from "./counts.js";

/** A model keeps them all, whichever its learner takes. */
export const DEFAULTS = { alpha: 1, varSmoothing: 1e-9, ddof: 0, binarize: 0, fitPrior: true, priorAlpha: 0 };

/** The classes' counts must still add up. */
export const MAX_PRIOR_ALPHA = 1e100;

const ALPHA = "Added to every count, so that one unseen pairing cannot rule a class out.";

const priorOptions = () => ({
  fitPrior: option("Whether to learn how common each class is.", flag(), DEFAULTS.fitPrior),
  priorAlpha: option(
    "Added to each class's count of rows, to smooth the prior.",
    real({ min: 0, max: MAX_PRIOR_ALPHA }),
    DEFAULTS.priorAlpha,
  ),
});

export const gaussianOptions = () => ({
  varSmoothing: option(
    "This share of a column's overall variance is added to each class's.",
    real({ above: 0 }),
    DEFAULTS.varSmoothing,
  ),
  ddof: option(
    "A variance divides by the class's rows less this: 1 gives the sample variance.",
    integer({ min: 0, max: 1 }),
    DEFAULTS.ddof,
  ),
  ...priorOptions(),
});

export const countOptions = () => ({ alpha: option(ALPHA, real({ min: 0 }), DEFAULTS.alpha), ...priorOptions() });

export const bernoulliOptions = () => ({
  alpha: option(ALPHA, real({ above: 0 }), DEFAULTS.alpha),
  binarize: option("Values above this are present.", real({ min: 0 }), DEFAULTS.binarize),
  ...priorOptions(),
});

/** What each learner takes, and the distribution that models all its columns, unless each has one by its type. */
export const VARIANTS = {
  gaussianNB: { takes: {}, distribution: "byType" },
  multinomialNB: { takes: { sparse: true, needsCounts: true }, distribution: "multinomial" },
  bernoulliNB: { takes: { sparse: true, needsCounts: true }, distribution: "bernoulli" },
  categoricalNB: { takes: { categories: true }, distribution: "byType" },
  naiveBayes: { takes: { categories: true, text: true }, distribution: "byType" },
} as const;

export type Variant = keyof typeof VARIANTS;
export type Settings = Readonly<typeof DEFAULTS & { variant: Variant }>;

export function consumerFor({ variant, binarize }: Settings): Consumer {
  const { takes, distribution } = VARIANTS[variant];
  const fold = distribution === "bernoulli" ? countAbove(binarize) : addCount;
  return { kind: variant, traits: { ...takes, gaps: true, weights: true }, narrowing: { fold } };
}
