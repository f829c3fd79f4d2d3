/** A control for each option that takes a number, a word or a switch. */
import { makerOf } from "../../src/data/define-learner.js";
import { isLearner, type Learner } from "../../src/data/learner.js";
import { type OptionFacts, optionFacts } from "../../src/data/option-facts.js";
import { type Entries, isInRange, type NumberRange } from "../../src/data/options.js";
import type { Control, Value } from "../controls.js";

/** Options that change little in a picture. One that is not listed is in plain view. */
const FOLDED = new Set(
  [
    ["algorithm", "leafSize", "svdSolver", "cacheSize", "shrinking", "initSize"],
    ["maxIter", "nInit", "tol", "maxNoImprovement", "nIterNoChange", "validationFraction", "maxBins"],
    ["minSamplesSplit", "minWeightFractionLeaf", "maxLeafNodes", "minImpurityDecrease", "subtreeRaising"],
    ["maxSamples", "oobScore", "classWeight", "probability", "scaleTarget"],
    ["coef0", "fitIntercept", "interceptScaling", "regCovar", "flagVariance"],
    ["minCount", "minLength", "closed", "maximal", "topK", "maxItemsets"],
    ["maxConsequentLength", "dropRedundant", "maxRules"],
  ].flat(),
);
/** These need another option that no control can give. */
const UNUSABLE = new Set(["covariancesInit"]);

const upTo = (last: number) => Array.from({ length: last + 1 }, (_, at) => at);
const inDecades = (digits: readonly number[], exponents: readonly number[]) =>
  exponents.flatMap((exponent) => digits.map((digit) => Number(`${digit}e${exponent}`)));

/** A range may be endless, so a slider stops at those of these round numbers that lie in it. */
const COUNTS = [...upTo(15), ...inDecades([2, 3, 5, 10], [1])];
const SHARES = [...inDecades([1, 2, 3, 5], [-3, -2]), ...upTo(20).map((twentieths) => twentieths / 20)];
const AMOUNTS = [0, ...inDecades([1, 3], [-3, -2]), ...inDecades([1, 1.5, 2, 3, 5, 7], [-1, 0]), 10, 20, 30, 50, 100];
/** A default at or beyond either end of them gets these multiples of itself as neighbours. */
const AROUND_DEFAULT = [0.01, 0.1, 0.5, 1, 2];

export function controlsOf(entries?: Entries): Control[] {
  const seedLast = optionFacts(entries).sort((a, b) => Number(a.name === "seed") - Number(b.name === "seed"));
  return seedLast.flatMap((facts) => {
    const { name, description, choices, ranges } = facts;
    const fallback = (facts.default ?? null) as Value;
    if (UNUSABLE.has(name)) return [];
    if (isLearner(facts.default)) return memberControls(name, facts.default);
    if (typeof fallback === "object" && fallback !== null) return [];
    const numbers = ranges.length > 0 ? numbersFor(ranges[0], facts) : [];
    const stops = [...choices, ...numbers, ...(fallback === null ? [null] : [])];
    const widget = numbers.length > 0 ? "slider" : typeof fallback === "boolean" ? "switch" : "menu";
    const control = { name, hint: description, widget, stops, default: fallback, isFolded: FOLDED.has(name) } as const;
    return stops.length > 1 ? [control] : [];
  });
}

/** Of an option that holds a tree, as AdaBoost's does, only the depth is worth a control. */
function memberControls(option: string, member: Learner): Control[] {
  const depth = controlsOf(makerOf(member)?.definition.options?.()).find(({ name }) => name === "maxDepth");
  const own = Reflect.get(member.options, "maxDepth") as Value;
  return depth ? [{ ...depth, name: `${option}.maxDepth`, stops: depth.stops.filter(Boolean), default: own }] : [];
}

function numbersFor(range: NumberRange, facts: OptionFacts): number[] {
  const isShare = (range.max ?? range.below ?? Infinity) <= 1;
  const round = range.isWhole ? COUNTS : isShare ? SHARES : AMOUNTS;
  const own = typeof facts.default === "number" ? facts.default : 0;
  const isAtAnEnd = own >= Math.max(...round) || own <= Math.min(...round.filter(Boolean));
  const near = isAtAnEnd ? AROUND_DEFAULT.map((factor) => Number((factor * own).toPrecision(12))) : [];
  return [...new Set([...round, ...near, own])].filter((value) => isInRange(value, range)).sort((a, b) => a - b);
}
