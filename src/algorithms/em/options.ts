import * as v from "valibot";
import { centresOption } from "../../compute/cluster-options.js";
import { OptionError } from "../../data/errors.js";
import type { Consumer } from "../../data/input.js";
import type { Matrix } from "../../data/matrix.js";
import { choice, described, integer, parseOptions, real, seedOption } from "../../data/options.js";
import { isA } from "../../data/realms.js";
import { sum } from "../../data/vector.js";
import { PEAK_OF_ONE } from "./flags.js";
import { COVARIANCE_TYPES, type CovarianceType } from "./mixture.js";

type GivenRows = Matrix | readonly ArrayLike<number>[];

export interface GaussianMixtureOptions {
  /** 1 by default, or as many as `meansInit` gives. */
  readonly nComponents?: number;
  readonly covarianceType?: CovarianceType;
  /** Stops once a round raises the mean log-likelihood by less than this. */
  readonly tol?: number;
  /** This share of each column's overall variance is added to every component's. */
  readonly regCovar?: number;
  /** The least variance along a 0/1 column: 1/2π by default, where a density peaks at 1. */
  readonly flagVariance?: number;
  readonly maxIter?: number;
  /** How many k-means starts to try. Given means are tried once. */
  readonly nInit?: number;
  readonly meansInit?: GivenRows;
  /** Needs `meansInit`. */
  readonly weightsInit?: ArrayLike<number>;
  /** A full matrix for each component, whatever the covariance type. Needs `meansInit`. */
  readonly covariancesInit?: readonly GivenRows[];
  readonly seed?: number;
}

export type Settings = ReturnType<typeof settingsFrom>;

export const CONSUMER = { kind: "gaussianMixture", traits: { needsScaling: true } } satisfies Consumer;

/** The options that do not depend on the number of components. */
export function commonEntries() {
  return {
    covarianceType: v.optional(choice(COVARIANCE_TYPES), "full"),
    tol: v.optional(real({ min: 0 }), 1e-3),
    regCovar: v.optional(real({ min: 0 }), 1e-9),
    flagVariance: v.optional(real({ min: 0, max: 1 }), PEAK_OF_ONE),
    maxIter: v.optional(integer({ min: 1 }), 100),
    nInit: v.optional(integer({ min: 1 }), 1),
    seed: seedOption(),
  };
}

export function settingsFrom(options: GaussianMixtureOptions | undefined) {
  const schema = v.strictObject({
    nComponents: v.optional(integer({ min: 1 })),
    ...commonEntries(),
    meansInit: v.optional(centresOption()),
    weightsInit: v.optional(weightsOption()),
    covariancesInit: v.optional(described(v.array(centresOption()), "a list of matrices")),
  });
  const parsed = parseOptions(CONSUMER.kind, schema, options);
  const nComponents = parsed.nComponents ?? parsed.meansInit?.length ?? 1;
  for (const name of ["meansInit", "weightsInit", "covariancesInit"] as const) {
    const length = parsed[name]?.length;
    if (length === undefined) continue;
    if (!parsed.meansInit) throw startError(name, "needs meansInit, which says which component is which");
    if (length !== nComponents) throw startError(name, `has ${length} entries, but nComponents is ${nComponents}`);
  }
  return { ...parsed, nComponents };
}

export function startError(option: string, problem: string): OptionError {
  return new OptionError(`${CONSUMER.kind}: ${option} ${problem}.`, option);
}

const SUM_TOLERANCE = 1e-6;

function weightsOption() {
  const schema = v.pipe(
    v.unknown(),
    v.transform((given) => (isA(given, Float64Array) || isA(given, Float32Array) ? Array.from(given) : given)),
    v.array(real({ above: 0 })),
    v.check((weights) => Math.abs(sum(weights) - 1) < SUM_TOLERANCE),
  );
  return described(schema, "positive numbers that add up to 1");
}
