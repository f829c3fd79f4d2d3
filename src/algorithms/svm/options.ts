import * as v from "valibot";
import type { Situation } from "../../data/abilities.js";
import { classWeightOption } from "../../data/class-weights.js";
import {
  choice,
  described,
  either,
  flag,
  type Given,
  integer,
  option,
  type Parsed,
  real,
  seedOption,
} from "../../data/options.js";
import { KERNELS, type KernelName, MAX_DEGREE, type SvmKernel, type SvmKernelFunction } from "./kernels.js";

/** In megabytes. The cache shares a 2 GB WebAssembly memory with the solver's other arrays. */
const MAX_CACHE_SIZE = 1500;

export function kernelType() {
  const custom = v.custom<SvmKernelFunction>((value) => typeof value === "function");
  return either(choice(Object.keys(KERNELS) as KernelName[]), described(custom, "a function of two rows"));
}

const smoOptions = () => ({
  kernel: option("The measure of likeness: a name, or a function of two rows.", kernelType(), "rbf"),
  gamma: option(
    "The kernel's scale. A larger one bends the boundary more.",
    either(real({ above: 0 }), choice(["scale", "auto"])),
    "scale",
  ),
  degree: option("The power of the polynomial kernel.", integer({ min: 0, max: MAX_DEGREE }), 3),
  coef0: option("The constant in the polynomial and sigmoid kernels.", real(), 0),
  tol: option("The largest slope left at the end.", real({ above: 0 }), 1e-3),
  maxIter: option("The most steps for each machine: 100,000 a row, up to 10 million.", integer({ min: 1 })),
  shrinking: option("Sets settled rows aside, and checks them at the end.", flag(), true),
  cacheSize: option("Megabytes of kernel values to keep.", real({ above: 0, max: MAX_CACHE_SIZE }), 200),
});

const priceOption = () => option("The price of slack. A larger one fits the rows more closely.", real({ above: 0 }), 1);

const classifierOptions = () => ({
  C: priceOption(),
  classWeight: option("Multiplies C by class: balanced, or a weight for each label.", classWeightOption().wrapped),
  probability: option("Makes predictProba available, at the cost of five more fits.", flag(), false),
  seed: seedOption(),
});

export const svmOptions = () => ({ ...classifierOptions(), ...smoOptions() });

/** `scaleTarget` stays undefined unless given, which is how `forAnyScale` knows that the user left it alone. */
export const svmRegressorOptions = () => ({
  C: priceOption(),
  epsilon: option("Errors smaller than this cost nothing.", real({ min: 0 }), 0.1),
  scaleTarget: option("Measures C and epsilon in standard deviations of the target.", flag()),
  ...smoOptions(),
});

export const linearSvmOptions = () => ({
  ...classifierOptions(),
  loss: option("Whether slacks are squared.", choice(["squared_hinge", "hinge"]), "squared_hinge"),
  fitIntercept: option("Adds a constant column, whose weight is the intercept.", flag(), true),
  interceptScaling: option("That constant. A larger one weakens the intercept's penalty.", real({ above: 0 }), 1),
  tol: option("How near the optimum it must come.", real({ above: 0 }), 1e-4),
  maxIter: option("The most rounds.", integer({ min: 1 }), 1000),
});

export type SmoSettings = Parsed<ReturnType<typeof smoOptions>>;
export type ClassifierSettings = Parsed<ReturnType<typeof classifierOptions>>;
export type SvmOptions = Given<ReturnType<typeof svmOptions>>;
export type SvmRegressorOptions = Given<ReturnType<typeof svmRegressorOptions>>;
export type LinearSvmOptions = Given<ReturnType<typeof linearSvmOptions>>;

/** A user's kernel takes whole rows, so it cannot have sparse ones. */
export function traitsFor(kernel: SvmKernel["type"]) {
  return { weights: true, needsScaling: true, sparse: typeof kernel !== "function" };
}

/** A saved model may be asked for probabilities later. In a cross-validation they would only slow it. */
export function suggestProbability({ needsProbabilities, purpose, given }: Situation) {
  return (needsProbabilities || purpose === "save") && given.probability === undefined ? { probability: true } : {};
}
