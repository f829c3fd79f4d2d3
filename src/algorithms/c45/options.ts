import { classWeightOption } from "../../data/class-weights.js";
import { choice, flag, option, type Parsed, real } from "../../data/options.js";

const classWeight = () => option('"balanced", or a weight for each class.', classWeightOption().wrapped);
const minSamplesLeaf = (rows: number) =>
  option("The weight of rows that at least two branches need.", real({ above: 0 }), rows);

export const c45Options = () => ({
  criterion: option('How splits are compared; "gain" is ID3\'s way.', choice(["gain_ratio", "gain"]), "gain_ratio"),
  minSamplesLeaf: minSamplesLeaf(2),
  prune: option("Cuts back the subtrees that do not pay.", flag(), true),
  confidence: option("Lower prunes more.", real({ min: 1e-6, max: 0.5 }), 0.25),
  subtreeRaising: option("Lets pruning replace a subtree by its largest branch.", flag(), true),
  classWeight: classWeight(),
});

export const id3Options = () => ({ minSamplesLeaf: minSamplesLeaf(1), classWeight: classWeight() });

export type Settings = Parsed<ReturnType<typeof c45Options>>;

/** What growing a tree depends on, for both learners. */
export interface Growth extends Pick<Settings, "criterion" | "minSamplesLeaf" | "classWeight"> {
  /** ID3's cuts: anywhere, and midway between two values. C4.5 keeps away from the ends, and cuts at a real value. */
  readonly cutsMidway?: boolean;
}
