/**
 * Whether rules are worth serving. They are mined without some of the baskets, one item is hidden from each of those,
 * and it is a hit if that item is among the ones recommended for the rest. Best sellers are scored in the same way.
 */
import * as v from "valibot";
import { rankBaskets } from "../../algorithms/itemsets/baskets.js";
import { recommendOptions } from "../../algorithms/itemsets/options.js";
import { recommend } from "../../algorithms/itemsets/recommend.js";
import type { Name } from "../../compute/numbering.js";
import { DataError } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { type Message, say, setting } from "../../data/message.js";
import { type Given, option, parseOptions, real, seedOption } from "../../data/options.js";
import { Random } from "../../data/random.js";
import { mean } from "../../data/vector.js";
import { holdOutRows } from "../../evaluation/train-test-split.js";
import { copiedBaskets } from "./basket-copies.js";
import { checkArguments, type FindRulesOptions, mineRules } from "./find-rules.js";
import { noteTaker } from "./notes.js";

const holdOutOptions = () => ({
  ...recommendOptions(),
  testSize: option("The share of the baskets to hold out.", real({ above: 0, below: 1 }), 0.2),
  seed: seedOption(),
});

export type HitRateOptions = FindRulesOptions & Given<ReturnType<typeof holdOutOptions>>;

export interface HitRate<I extends Name = string> {
  /** The share of the hidden items that the rules recommended. */
  readonly rules: number;
  /** The same for the training baskets' best sellers, less those in the basket. */
  readonly popularity: number;
  /** A difference between the two that is smaller than this may be chance, at 95% confidence. */
  readonly margin: number;
  /** The share of the tested baskets for which the rules recommended anything. */
  readonly coverage: number;
  readonly top: number;
  /** The positions of the baskets that were mined. */
  readonly train: Int32Array;
  /** The held-out baskets of two or more items, by position. */
  readonly tested: readonly { readonly index: number; readonly hidden: I }[];
  /** How many baskets repeat an earlier one, if they were taken for copies and kept with it. */
  readonly copies?: number;
  readonly notes: readonly Message[];
}

/** 95% of a normal distribution is within this many standard deviations. */
const Z_95 = 1.96;

/** How often `recommend` finds an item hidden from a held-out basket. It also takes the options of `findRules`. */
export function hitRate<I extends Name>(baskets: readonly (readonly I[])[], options: HitRateOptions = {}): HitRate<I> {
  checkArguments("hitRate", baskets, options);
  const { top: givenTop, testSize: givenSize, seed: givenSeed, ...mining } = options;
  const given = { top: givenTop, testSize: givenSize, seed: givenSeed };
  const { top, testSize, seed } = parseOptions("hitRate", v.strictObject(holdOutOptions()), given);
  const [notes, note] = noteTaker(options);

  const copies = copiedBaskets(rankBaskets(baskets, () => 1));
  if (copies) note(`Kept ${counted(copies.count, "copied basket")} on the same side of the split as the originals.`);
  const unlabelled = new Int32Array(baskets.length);
  const { train, test } = holdOutRows(baskets.length, unlabelled, { testSize, seed, stratify: false }, copies?.groups);
  const cases = hideItems(baskets, test, Random.seeded(seed, "hidden items"));

  const training = Array.from(train, (index) => baskets[index]);
  const { rules } = mineRules(training, { ...mining, onMessage: (message) => note(say`For the hit rate: ${message}`) });
  const bestSellers = rankBaskets(training, () => 1).items as readonly I[];
  const outcomes = cases.map(({ shown, hidden }) => {
    const suggested = recommend(rules, shown, { top });
    const popular = bestSellers.slice(0, top + shown.size).filter((item) => !shown.has(item));
    return {
      byRules: Number(suggested.some(({ item }) => item === hidden)),
      byPopularity: Number(popular.slice(0, top).includes(hidden)),
      isCovered: Number(suggested.length > 0),
    };
  });
  const share = (name: keyof (typeof outcomes)[0]) => mean(outcomes.map((outcome) => outcome[name]));
  const rates = { rules: share("byRules"), popularity: share("byPopularity"), coverage: share("isCovered") };
  const disagreeing = mean(outcomes.map(({ byRules, byPopularity }) => Math.abs(byRules - byPopularity)));
  const margin = Z_95 * Math.sqrt(disagreeing / cases.length); // McNemar's test
  if (rates.rules < rates.popularity - margin) {
    const remedy = options.forRecommending ? "" : say` For many more rules, add ${setting("forRecommending", true)}.`;
    note(say`These rules recommend worse than the best sellers do.${remedy}`);
  }
  const tested = cases.map(({ index, hidden }) => ({ index, hidden }));
  return { ...rates, margin, top, train, tested, ...(copies && { copies: copies.count }), notes };
}

/** A basket of one item has nothing left to recommend from. */
function hideItems<I extends Name>(baskets: readonly (readonly I[])[], test: Int32Array, random: Random) {
  const cases = Array.from(test).flatMap((index) => {
    const shown = new Set(baskets[index]);
    if (shown.size < 2) return [];
    const hidden = [...shown][random.below(shown.size)];
    shown.delete(hidden);
    return [{ index, shown, hidden }];
  });
  if (cases.length > 0) return cases;
  throw new DataError(`A hit rate needs baskets of two or more items, and the ${test.length} held out include none.`);
}
