/**
 * Recommending from rules. A rule applies to a basket that holds its whole antecedent, and then suggests the items of
 * its consequent that the basket lacks:
 *
 *   score(item) = the highest confidence of the rules that apply and suggest it
 *
 * Reading the rules from best to worst finds these, at the cost of all the rules for each basket; an index gets the
 * same answer from a few of them. It fails when few rules apply, as with a high `minConfidence`: suggesting the best
 * sellers to everyone then does better, which `hitRate` shows.
 *
 * Sarwar, Karypis, Konstan and Riedl, "Analysis of Recommendation Algorithms for E-Commerce", 2000.
 */
import * as v from "valibot";
import { isName, type Name } from "../../compute/numbering.js";
import { DataError, quote } from "../../data/errors.js";
import { parseOptions } from "../../data/options.js";
import { isCollection } from "./baskets.js";
import { RuleIndex } from "./fast/rule-index.js";
import { betterFirst, isSide, type Recommendation, type Rule } from "./model.js";
import { type RecommendOptions, recommendOptions } from "./options.js";

const optionsSchema = () => v.strictObject(recommendOptions());
let schema: ReturnType<typeof optionsSchema> | undefined;
const indexes = new WeakMap<readonly Rule[], { readonly index: RuleIndex; readonly length: number }>();

/**
 * The items to add to a basket, best first, each with the rule behind it. The first call indexes the array of rules,
 * so keep that array, and make a new one to change them.
 */
export function recommend<I extends Name = string>(
  rules: readonly Rule<I>[],
  basket: Iterable<Name>,
  options?: RecommendOptions,
): Recommendation<I>[] {
  schema ??= optionsSchema();
  const { top } = parseOptions("recommend", schema, options);
  return indexOf(rules).best(itemsOf(basket), top) as Recommendation<I>[];
}

function indexOf(rules: readonly Rule[]): RuleIndex {
  const known = indexes.get(rules);
  if (known && known.length === rules.length) return known.index;
  checkRules(rules);
  const index = new RuleIndex(rules.toSorted(betterFirst));
  indexes.set(rules, { index, length: rules.length });
  return index;
}

function checkRules(rules: unknown): void {
  if (!Array.isArray(rules)) {
    const given = "kind" in Object(rules) ? `a model of the kind ${quote(Object(rules).kind)}` : quote(rules);
    throw new DataError(`recommend takes the array of rules that associationRules or loadModel gives, not ${given}.`);
  }
  const at = rules.findIndex((rule) => !isRule(Object(rule)));
  if (at < 0) return;
  const parts = "arrays of items as its antecedent and consequent, and numbers as its confidence, lift and count";
  throw new DataError(`The rule at index ${at} is ${quote(rules[at])}. A rule has ${parts}.`);
}

function isRule({ antecedent, consequent, confidence, lift, count }: Rule): boolean {
  const isMeasured = Number.isFinite(confidence) && Number.isFinite(lift) && Number.isFinite(count);
  return isMeasured && isSide(antecedent) && isSide(consequent);
}

function itemsOf(basket: Iterable<Name>): readonly Name[] {
  if (!isCollection(basket)) throw new DataError(`A basket is an array of items, not ${quote(basket)}.`);
  const items = Array.isArray(basket) ? basket : [...basket];
  const at = items.findIndex((item) => !isName(item));
  if (at < 0) return items;
  throw new DataError(`The basket holds ${quote(items[at])}. Items are strings or finite numbers.`);
}
