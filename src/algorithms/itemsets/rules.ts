/**
 * Association rules. Splitting a frequent itemset into an antecedent A and a consequent C gives the rule A ⇒ C:
 *
 *   confidence = support(A ∪ C) / support(A)            how often the rule is right
 *   lift       = confidence / support(C)                1 if A and C are independent
 *   leverage   = support(A ∪ C) - support(A) · support(C)
 *   conviction = (1 - support(C)) / (1 - confidence)    Infinity if the rule is never wrong
 *
 * Moving an item from A to C cannot raise the confidence, so consequents grow only while it holds. An itemset of n items
 * can still give 2ⁿ - 2 rules. Confidence alone misleads: a popular C follows from anything, so look at the lift too.
 *
 * Agrawal and Srikant, "Fast Algorithms for Mining Association Rules", 1994.
 */
import type { Name } from "../../compute/numbering.js";
import { DataError, LimitError, ModelFileError, quote } from "../../data/errors.js";
import { Alphabet } from "./alphabet.js";
import { countLookup } from "./lookup.js";
import { betterFirst, Itemsets, type Rule, savable } from "./model.js";
import { DEFAULT_MAX_RULES, type RuleOptions, type RuleSettings, ruleOptions, ruleSettingsFor } from "./options.js";
import { itemsAt } from "./prefix-tree.js";
import { type Fault, fitsEverySplit, rulesSteps, type Sifted } from "./working/rules.js";

/** Items by rank, rarest first. */
type Side = readonly number[];

/** Progress is reported once for this many itemsets. */
const PROGRESS_EVERY = 4096;
/** Lift and redundancy cannot cut the search short, so the rules that they drop have a limit too: this many for each kept. */
const DROPPED_PER_RULE = 5;

/** `both`, `withA` and `withC` are the numbers of baskets that hold both sides, the antecedent and the consequent. */
function liftOf(both: number, withA: number, withC: number, baskets: number): number {
  return (both * baskets) / (withA * withC);
}

/** Each measure is one division of whole numbers, so one that should equal a threshold does: 0.6 / 0.8 is below 0.75. */
function measure<I>(antecedent: I[], consequent: I[], both: number, withA: number, withC: number, baskets: number) {
  return {
    antecedent,
    consequent,
    count: both,
    support: both / baskets,
    confidence: both / withA,
    lift: liftOf(both, withA, withC, baskets),
    leverage: (both * baskets - withA * withC) / (baskets * baskets),
    conviction: withA === both ? Infinity : ((baskets - withC) * withA) / (baskets * (withA - both)),
  };
}

function findRules<I extends Name>(
  itemsets: Itemsets<I>,
  alphabet: Alphabet<I>,
  settings: RuleSettings,
): Sifted<Rule<I>> {
  const { state, size } = itemsets;
  const { minConfidence, minLift, maxConsequentLength, dropRedundant, maxRules, mayPrecede, mayFollow } = settings;
  const { tree, listed, basketCount } = state;
  const rules: Rule<I>[] = [];
  const dropped = { "low confidence": 0, "low lift": 0, redundant: 0 };
  // To show every rule that is rejected, the working of a small input goes on past those of low confidence.
  const rejected: Sifted["rejected"] = settings.trace.isWatched && fitsEverySplit(itemsets) ? [] : undefined;
  const mostDropped = Math.max(maxRules, DEFAULT_MAX_RULES) * DROPPED_PER_RULE;
  const storedCount = countLookup(tree, state.subsets === "implied");

  /** Moves each item from the place `first` on to the consequent in turn, and goes on from those that stay confident. */
  function split(antecedent: Side, consequent: Side, first: number, both: number): void {
    if (antecedent.length === 1 || consequent.length === maxConsequentLength) return;
    for (let at = first; at < antecedent.length; at++) {
      const item = antecedent[at];
      if (!mayFollow(item)) continue;
      const shorter = antecedent.toSpliced(at, 1);
      const withA = countOf(shorter, both);
      if (both / withA >= minConfidence || rejected) {
        const longer = [...consequent, item];
        if (shorter.every(mayPrecede)) judge(shorter, longer, both, withA);
        split(shorter, longer, at, both);
      } else dropped["low confidence"]++;
      if (!mayPrecede(item)) return; // The later splits would all leave it in the antecedent.
    }
  }

  function judge(antecedent: Side, consequent: Side, both: number, withA: number): void {
    const withC = countOf(consequent, both);
    let fault: Fault | undefined;
    if (both / withA < minConfidence) fault = "low confidence";
    else if (liftOf(both, withA, withC, basketCount) < minLift) fault = "low lift";
    else if (dropRedundant && isOutdone(antecedent, consequent, 0, both / withA)) fault = "redundant";
    if (fault) dropped[fault]++;
    if (!fault || rejected) {
      const rule = measure(alphabet.spell(antecedent), alphabet.spell(consequent), both, withA, withC, basketCount);
      if (fault) rejected?.push({ ...rule, fault });
      else rules.push(rule);
    }
    if (rules.length > maxRules) throw tooMany(maxRules, "rules");
    if (dropped["low lift"] + dropped.redundant > mostDropped) throw tooMany(mostDropped, "confident rules to sift");
  }

  /** Whether part of the antecedent predicts the consequent at least as well. */
  function isOutdone(antecedent: Side, consequent: Side, first: number, confidence: number): boolean {
    for (let at = first; at < antecedent.length && antecedent.length > 1; at++) {
      const part = antecedent.toSpliced(at, 1);
      const whole = [...part, ...consequent].sort((a, b) => b - a);
      const both = countOf(whole, 1);
      if (both / countOf(part, both) >= confidence || isOutdone(part, consequent, at, confidence)) return true;
    }
    return false;
  }

  function countOf(subset: Side, atLeast: number): number {
    const count = storedCount(subset);
    if (count < atLeast) throw new ModelFileError("The saved itemsets are not valid: one is commoner than its subset.");
    return count;
  }

  for (let at = 0; at < size; at++) {
    const node = listed ? listed[at] : at + 1;
    const items = itemsAt(tree, node);
    if (items.every((item) => mayPrecede(item) || mayFollow(item))) split(items, [], 0, tree.counts[node]);
    if (at % PROGRESS_EVERY === 0) settings.trace.progress(at / size);
  }
  return { rules, dropped, rejected };
}

export const ASSOCIATION_RULES = {
  summary: "Splits each frequent itemset in two, and keeps the splits in which one side predicts the other.",
  options: ruleOptions,
};

/** The rules of the itemsets, by falling confidence, then lift, then support. */
export function associationRules<I extends Name>(itemsets: Itemsets<I>, options?: RuleOptions<I>): Rule<I>[] {
  checkItemsets(itemsets);
  const alphabet = new Alphabet(itemsets.state.items, itemsets.state.tree);
  const settings = ruleSettingsFor(alphabet, options);
  const sifted = findRules(itemsets, alphabet, settings);
  const rules = sifted.rules.sort(betterFirst);
  settings.trace.step(() => rulesSteps(itemsets, sifted, settings));
  settings.trace.progress(1);
  return savable(rules);
}

function checkItemsets(itemsets: unknown): void {
  if (!(itemsets instanceof Itemsets)) {
    throw new DataError(`associationRules takes the result of apriori or fpGrowth as it is, not ${quote(itemsets)}.`);
  }
  if (itemsets.state.subsets === "lost") {
    const cause =
      "Rules need the counts of subsets, which are not kept with maximal, or with topK and minLength together";
    throw new DataError(`${cause}. Mine without that option; closed itemsets and plain topK will do.`);
  }
}

function tooMany(limit: number, what: string): LimitError {
  const remedy = "Raise minConfidence or minSupport, set a low maxLength, choose a consequent, or raise maxRules";
  return new LimitError(`There are more than ${limit.toLocaleString("en")} ${what}. ${remedy}.`);
}
