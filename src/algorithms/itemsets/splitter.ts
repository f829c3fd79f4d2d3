/** The search for an itemset's rules. Items are ranks, rarest first. */
import { LimitError, ModelFileError } from "../../data/errors.js";
import type { CountOf } from "./lookup.js";
import { DEFAULT_MAX_RULES, type RuleSettings } from "./rule-options.js";

/** Lift and redundancy cannot cut the search short, so the rules that they drop have a limit too: this many for each kept. */
const DROPPED_PER_RULE = 5;

export interface Counts {
  readonly both: number;
  readonly antecedent: number;
  readonly consequent: number;
}

export function liftOf({ both, antecedent, consequent }: Counts, baskets: number): number {
  return (both * baskets) / (antecedent * consequent);
}

type Keep = (antecedent: readonly number[], consequent: readonly number[], counts: Counts) => void;

export class Splitter {
  /** What became of the rules that were tried. */
  readonly outcomes = { unconfident: 0, lowLift: 0, redundant: 0, kept: 0 };

  constructor(
    private readonly lookUp: CountOf,
    private readonly settings: RuleSettings,
    private readonly keep: Keep,
  ) {}

  split(items: number[], both: number): void {
    const { mayPrecede, mayFollow } = this.settings;
    if (items.every((item) => mayPrecede(item) || mayFollow(item))) this.#moveItems(items, [], 0, both);
  }

  /** Moves each item from the place `first` on to the consequent in turn, and goes on from those that stay confident. */
  #moveItems(antecedent: readonly number[], consequent: readonly number[], first: number, both: number): void {
    const { minConfidence, maxConsequentLength, mayPrecede, mayFollow } = this.settings;
    if (antecedent.length === 1 || consequent.length === maxConsequentLength) return;
    for (let at = first; at < antecedent.length; at++) {
      const item = antecedent[at];
      if (!mayFollow(item)) continue;
      const shorter = antecedent.toSpliced(at, 1);
      const antecedentCount = this.#countOf(shorter, both);
      if (both / antecedentCount >= minConfidence) {
        const longer = [...consequent, item];
        if (shorter.every(mayPrecede)) this.#judge(shorter, longer, both, antecedentCount);
        this.#moveItems(shorter, longer, at, both);
      } else {
        this.outcomes.unconfident++;
      }
      if (!mayPrecede(item)) return; // The later splits would all leave it in the antecedent.
    }
  }

  #judge(antecedent: readonly number[], consequent: readonly number[], both: number, antecedentCount: number): void {
    const { minLift, dropRedundant, maxRules } = this.settings;
    const { outcomes } = this;
    const counts = { both, antecedent: antecedentCount, consequent: this.#countOf(consequent, both) };
    if (liftOf(counts, this.lookUp([])) < minLift) {
      outcomes.lowLift++;
    } else if (dropRedundant && this.#isOutdone(antecedent, consequent, 0, both / antecedentCount)) {
      outcomes.redundant++;
    } else {
      if (++outcomes.kept > maxRules) throw tooMany(maxRules, "rules");
      this.keep(antecedent, consequent, counts);
    }
    const mostDropped = Math.max(maxRules, DEFAULT_MAX_RULES) * DROPPED_PER_RULE;
    if (outcomes.lowLift + outcomes.redundant > mostDropped) throw tooMany(mostDropped, "confident rules to sift");
  }

  /** Whether part of the antecedent predicts the consequent at least as well. */
  #isOutdone(antecedent: readonly number[], consequent: readonly number[], first: number, confidence: number): boolean {
    for (let at = first; at < antecedent.length && antecedent.length > 1; at++) {
      const part = antecedent.toSpliced(at, 1);
      const whole = [...part, ...consequent].sort((a, b) => b - a);
      const both = this.#countOf(whole, 1);
      if (both / this.#countOf(part, both) >= confidence) return true;
      if (this.#isOutdone(part, consequent, at, confidence)) return true;
    }
    return false;
  }

  #countOf(subset: readonly number[], atLeast: number): number {
    const count = this.lookUp(subset);
    if (count < atLeast) throw new ModelFileError("The saved itemsets are not valid: one is commoner than its subset.");
    return count;
  }
}

function tooMany(limit: number, what: string): LimitError {
  const remedy = "Raise minConfidence or minSupport, set a low maxLength, choose a consequent, or raise maxRules";
  return new LimitError(`There are more than ${limit.toLocaleString("en")} ${what}. ${remedy}.`);
}
