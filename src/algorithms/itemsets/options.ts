import * as v from "valibot";
import { isName, type Name } from "../../compute/numbering.js";
import { parseWatched } from "../../compute/watchers.js";
import { OptionError, quoteList } from "../../data/errors.js";
import { described, flag, type Given, integer, option, real } from "../../data/options.js";
import type { Watchers } from "../../data/trace.js";
import type { Alphabet } from "./alphabet.js";

const DEFAULT_SUPPORT = 0.1;
/** Reached within about a second, and few enough to turn into objects in a default heap. */
const DEFAULT_MAX_ITEMSETS = 2_000_000;
/** Itemsets are numbered with 32-bit integers. */
const MOST_ITEMSETS = 2 ** 30;
/** A rule is an object of about 350 bytes, so these take 700 MB: a third of Node's heap on a machine of 8 GB. */
export const DEFAULT_MAX_RULES = 2_000_000;

export const itemsetOptions = () => ({
  minSupport: option("The least share of baskets that must hold an itemset: 0.1.", real({ above: 0, max: 1 })),
  minCount: option("The least number of baskets that must hold an itemset, in place of a share.", integer({ min: 1 })),
  minLength: option("The fewest items in an itemset.", integer({ min: 1 }), 1),
  maxLength: option("The most items in an itemset.", integer({ min: 1 })),
  closed: option("Only itemsets that lose baskets when any item is added.", flag(), false),
  maximal: option("Only itemsets that stop being frequent when any item is added.", flag(), false),
  topK: option("Only this many itemsets, the most frequent first.", integer({ min: 1 })),
  maxItemsets: option("Finding more is an error.", integer({ min: 1, max: MOST_ITEMSETS }), DEFAULT_MAX_ITEMSETS),
});

export function ruleOptions<I extends Name>() {
  const isSide = (value: unknown) => isName(value) || (Array.isArray(value) && value.every(isName));
  const side = described(v.custom<I | readonly I[]>(isSide), "an item or an array of items");
  return {
    minConfidence: option("How often a rule must be right.", real({ min: 0, max: 1 }), 0.8),
    minLift: option("How many times as often as by chance a rule must be right.", real({ min: 0 }), 0),
    antecedent: option("The items that an antecedent may be made of, such as a customer's basket.", side),
    consequent: option("The items that a consequent may be made of.", side),
    maxConsequentLength: option("The most items in a consequent.", integer({ min: 1 })),
    dropRedundant: option("Drops a rule if part of its antecedent predicts the consequent as well.", flag(), false),
    maxRules: option("Finding more is an error.", integer({ min: 1 }), DEFAULT_MAX_RULES),
  };
}

export const recommendOptions = () => ({
  top: option("The most items to recommend for a basket.", integer({ min: 1 }), 10),
});

export type RecommendOptions = Given<ReturnType<typeof recommendOptions>>;
export type ItemsetOptions = Given<ReturnType<typeof itemsetOptions>> & Watchers;
export type RuleOptions<I extends Name = Name> = Given<ReturnType<typeof ruleOptions<I>>> & Watchers;
export type Settings = ReturnType<typeof settingsFor>;
export type RuleSettings = ReturnType<typeof ruleSettingsFor>;

export function settingsFor(owner: string, options?: ItemsetOptions) {
  const { maxLength = Infinity, ...parsed } = parseWatched(owner, itemsetOptions(), options);
  if (parsed.minSupport !== undefined && parsed.minCount !== undefined) {
    throw new OptionError(`${owner}: give minSupport or minCount, not both.`, "minCount");
  }
  if (parsed.minLength > maxLength) {
    throw new OptionError(`${owner}: minLength must be at most maxLength, ${maxLength}.`, "minLength");
  }
  return { ...parsed, maxLength };
}

/** The least count whose share reaches the support. Multiplying is not enough: 0.07 * 100 is above 7. */
export function minCountOf({ minCount, minSupport, topK, maximal }: Settings, basketCount: number): number {
  if (minCount !== undefined) return minCount;
  if (minSupport === undefined && topK !== undefined && !maximal) return 1;
  const support = minSupport ?? DEFAULT_SUPPORT;
  let count = Math.floor(support * basketCount);
  while (count / basketCount < support) count++;
  return count;
}

export function ruleSettingsFor<I extends Name>(alphabet: Alphabet<I>, options?: RuleOptions<I>) {
  const { antecedent, consequent, ...rest } = parseWatched("associationRules", ruleOptions<I>(), options);
  const allowed = (option: string, given: I | readonly I[] | undefined): ((rank: number) => boolean) => {
    if (given === undefined) return () => true;
    const items = Array.isArray(given) ? given : [given];
    const ranks = new Set(alphabet.ranksOf(items));
    // A basket may well hold only rare items, but one item that is asked for by name is more likely misspelt.
    if (ranks.size === 0 && !Array.isArray(given)) {
      const remedy = "Check its spelling and type, or lower minSupport";
      throw new OptionError(`The ${option} ${quoteList(items)} is not among the frequent items. ${remedy}.`, option);
    }
    return (rank) => ranks.has(rank);
  };
  return { ...rest, mayPrecede: allowed("antecedent", antecedent), mayFollow: allowed("consequent", consequent) };
}
