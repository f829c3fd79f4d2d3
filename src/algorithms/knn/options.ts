import { searchOptions } from "../../compute/neighbours/options.js";
import { choice, type Given, integer, option, real } from "../../data/options.js";

export const WEIGHTINGS = ["uniform", "distance"] as const;
export type Weighting = (typeof WEIGHTINGS)[number];

export const countOption = (fallback = 5) =>
  option("How many of the nearest rows count: k.", integer({ min: 1 }), fallback);
export const radiusOption = (fallback = 1) =>
  option("How far radiusNeighbors looks, inclusive.", real({ min: 0 }), fallback);

export const knnOptions = () => ({
  nNeighbors: countOption(),
  weights: option("Whether the neighbours count alike, or by 1 / distance.", choice(WEIGHTINGS), "uniform"),
  ...searchOptions(),
});

export const nearestNeighborsOptions = () => ({
  nNeighbors: countOption(),
  radius: radiusOption(),
  ...searchOptions(),
});

export type KnnOptions = Given<ReturnType<typeof knnOptions>>;
export type NearestNeighborsOptions = Given<ReturnType<typeof nearestNeighborsOptions>>;
