import * as v from "valibot";
import { isName, type Name } from "../../compute/numbering.js";
import { type Watchers, watcherOptions } from "../../compute/watchers.js";
import { OptionError, quoteList } from "../../data/errors.js";
import { described, flag, integer, parseOptions, real } from "../../data/options.js";
import type { Alphabet } from "./alphabet.js";

export interface RuleOptions<I extends Name = Name> extends Watchers {
  readonly minConfidence?: number;
  readonly minLift?: number;
  /** The items that an antecedent may be made of. A customer's basket gives the rules that apply to it. */
  readonly antecedent?: I | readonly I[];
  /** The items that a consequent may be made of. */
  readonly consequent?: I | readonly I[];
  readonly maxConsequentLength?: number;
  /** Drops a rule if part of its antecedent predicts the same consequent with at least the same confidence. */
  readonly dropRedundant?: boolean;
  /** Finding more than this is a `LimitError`. */
  readonly maxRules?: number;
}

export type RuleSettings = ReturnType<typeof ruleSettingsFor>;

/** A rule is an object of about 350 bytes, so these take 700 MB: a third of Node's heap on a machine of 8 GB. */
export const DEFAULT_MAX_RULES = 2_000_000;

export function ruleSettingsFor<I extends Name>(alphabet: Alphabet<I>, options?: RuleOptions<I>) {
  const isSide = (value: unknown) => isName(value) || (Array.isArray(value) && value.every(isName));
  const side = v.optional(described(v.custom<I | I[]>(isSide), "an item or an array of items"));
  const schema = v.strictObject({
    minConfidence: v.optional(real({ min: 0, max: 1 }), 0.8),
    minLift: v.optional(real({ min: 0 }), 0),
    antecedent: side,
    consequent: side,
    maxConsequentLength: v.optional(integer({ min: 1 })),
    dropRedundant: v.optional(flag(), false),
    maxRules: v.optional(integer({ min: 1 }), DEFAULT_MAX_RULES),
    ...watcherOptions(),
  });
  const { antecedent, consequent, ...rest } = parseOptions("associationRules", schema, options);
  const allowed = (option: string, given: I | I[] | undefined): ((rank: number) => boolean) => {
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
