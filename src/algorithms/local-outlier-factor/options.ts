import { searchOptions } from "../../compute/neighbours/options.js";
import { contaminationOption } from "../../data/detector.js";
import { type Given, integer, option } from "../../data/options.js";

export const DEFAULT_NEIGHBOURS = 20;

export const localOutlierFactorOptions = () => ({
  nNeighbors: option(
    "How many neighbours a row is compared with; all the others, if there are fewer.",
    integer({ min: 1 }),
    DEFAULT_NEIGHBOURS,
  ),
  contamination: contaminationOption(),
  ...searchOptions(),
});

export type LocalOutlierFactorOptions = Given<ReturnType<typeof localOutlierFactorOptions>>;
