import { classWeightOption } from "../../data/class-weights.js";
import { choice, flag, option, type Parsed, real } from "../../data/options.js";

export const c45Options = () => ({
  criterion: option('How splits are compared; "gain" is ID3\'s way.', choice(["gain_ratio", "gain"]), "gain_ratio"),
  minSamplesLeaf: option("The weight of rows that at least two branches need.", real({ above: 0 }), 2),
  prune: option("Cuts back the subtrees that do not pay.", flag(), true),
  confidence: option("Lower prunes more.", real({ min: 1e-6, max: 0.5 }), 0.25),
  subtreeRaising: option("Lets pruning replace a subtree by its largest branch.", flag(), true),
  classWeight: option('"balanced", or a weight for each class.', classWeightOption().wrapped),
});

export type Settings = Parsed<ReturnType<typeof c45Options>>;
