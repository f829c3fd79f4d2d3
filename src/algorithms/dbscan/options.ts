import { searchOptions } from "../../compute/neighbours/options.js";
import { choice, either, type Given, integer, option, type Parsed, real } from "../../data/options.js";

export const dbscanOptions = () => ({
  eps: option('The radius of a neighbourhood, inclusive, or "auto".', either(real({ min: 0 }), choice(["auto"])), 0.5),
  minSamples: option("The rows within eps, itself included, that make a row a core point.", integer({ min: 1 }), 5),
  ...searchOptions(),
});

export type DbscanOptions = Given<ReturnType<typeof dbscanOptions>>;
export type Settings = Parsed<ReturnType<typeof dbscanOptions>>;
