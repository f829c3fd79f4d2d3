/** Association rules, with a support and a confidence chosen to suit the baskets unless they are given. */

import { apriori } from "../../algorithms/itemsets/apriori.js";
import { fpGrowth } from "../../algorithms/itemsets/fp-growth.js";
import { ASSOCIATION_RULES } from "../../algorithms/itemsets/index.js";
import type { Itemsets, Rule } from "../../algorithms/itemsets/model.js";
import { associationRules } from "../../algorithms/itemsets/rules.js";
import type { Settings } from "../../data/abilities.js";
import { DataError, OptionError, quote } from "../../data/errors.js";
import { counted, figureText } from "../../data/figures.js";
import { type Message, say, setting } from "../../data/message.js";
import { checkIsOptions } from "../../data/options.js";
import { isSameName } from "./algorithms.js";
import { type Note, type NoteOptions, noteTaker } from "./notes.js";

type Item = string | number;
type MiningOptions = NonNullable<Parameters<typeof apriori>[1]>;
type RuleOptions = NonNullable<Parameters<typeof associationRules>[1]>;

export type FindRulesOptions = MiningOptions &
  RuleOptions &
  NoteOptions & {
    /** The miner. Both find the same itemsets. */
    readonly algorithm?: string;
    /** Chooses thresholds that give many weak rules for `recommend`, instead of a few strong ones to read. */
    readonly forRecommending?: boolean;
  };

export interface FoundRules<I extends Item = string> {
  readonly itemsets: Itemsets<I>;
  readonly rules: readonly Rule<I>[];
  readonly notes: readonly Message[];
}

/**
 * With no support given, it is set to find about so many `itemsets` of two or more items. With no confidence given, it
 * is the first of `confidences` that finds enough rules.
 */
const TO_READ = { itemsets: 500, confidences: [0.8, 0.5, 0.25, 0.1], defaults: {} };
/** Only a basket's best rules are used, so weak ones do no harm. A longer consequent would suggest nothing new. */
const TO_RECOMMEND = { itemsets: 50_000, confidences: [0.01], defaults: { maxConsequentLength: 1 } };
type Aim = typeof TO_READ;
/** But an itemset needs this share of the baskets, or MIN_EVIDENCE of them if that is fewer, and at least two. */
const SMALL_FILE_SUPPORT = 0.1;
const MIN_EVIDENCE = 10;
const RULES_WANTED = 20;

/**
 * Mines baskets for rules, choosing the support and the confidence unless they are given. It takes the options of
 * `apriori` and of `associationRules`.
 */
export function findRules<I extends Item>(
  baskets: readonly (readonly I[])[],
  options: FindRulesOptions = {},
): FoundRules<I> {
  checkArguments("findRules", baskets, options);
  return mineRules(baskets, options);
}

export function checkArguments(owner: string, baskets: readonly (readonly Item[])[], options: FindRulesOptions): void {
  const wanted = `${owner} takes a list of baskets, each a list of items`;
  if (!Array.isArray(baskets)) throw new DataError(`${wanted}, not ${quote(baskets)}.`);
  const row = baskets.findIndex((basket) => !(Symbol.iterator in Object(basket)));
  if (row >= 0) throw new DataError(`${wanted}, but the one at index ${row} is ${quote(baskets[row])}.`, { row });
  checkIsOptions(owner, options);
  checkItems(baskets, [options.antecedent ?? [], options.consequent ?? []].flat());
}

export function mineRules<I extends Item>(
  baskets: readonly (readonly I[])[],
  options: FindRulesOptions,
): FoundRules<I> {
  const { algorithm = "apriori", forRecommending = false, onMessage, ...given } = options;
  if (typeof forRecommending !== "boolean")
    throw new OptionError(`forRecommending must be true or false, not ${quote(forRecommending)}.`, "forRecommending");
  const aim = forRecommending ? TO_RECOMMEND : TO_READ;
  const [notes, note] = noteTaker({ onMessage });
  const mine = minerNamed(String(algorithm));
  const [forRules, forItemsets] = [true, false].map((wanted) =>
    Object.fromEntries(Object.entries(given).filter(([name]) => name in ASSOCIATION_RULES.options() === wanted)),
  );
  if (given.maximal) note("Maximal itemsets give no rules, since their subsets are not counted.");
  const itemsets = mine<I>(baskets, withSupport(baskets, forItemsets, aim, note));
  return {
    itemsets,
    rules: given.maximal
      ? []
      : withConfidence(itemsets, { ...aim.defaults, ...forRules, onStep: given.onStep }, aim, note),
    notes,
  };
}

function minerNamed(name: string): typeof apriori {
  if (isSameName("apriori", name)) return apriori;
  if (isSameName("fp-growth", name)) return fpGrowth;
  throw new OptionError(`There is no algorithm ${quote(name)}. Choose from apriori, fp-growth.`, "algorithm");
}

/** A misspelt item would look like one that has no rules. */
function checkItems(baskets: readonly (readonly Item[])[], items: readonly unknown[]): void {
  const absent = items
    .map(String)
    .find((wanted) => !baskets.some((basket) => [...basket].some((item) => String(item) === wanted)));
  if (absent === undefined) return;
  const all = baskets.flatMap((basket) => [...basket]);
  const example = all.find((item) => String(item).toLowerCase().includes(absent.toLowerCase())) ?? all[0];
  throw new OptionError(`No basket holds ${quote(absent)}. Items are spelt like ${quote(example)}.`);
}

function withSupport(baskets: readonly (readonly Item[])[], options: Settings, aim: Aim, note: Note): Settings {
  if (["minSupport", "minCount", "topK"].some((name) => options[name] !== undefined) || baskets.length === 0)
    return options;
  const floor = Math.max(2, Math.min(MIN_EVIDENCE, Math.ceil(SMALL_FILE_SUPPORT * baskets.length)));
  const maxLength = options.maxLength as number | undefined;
  const probe = { topK: aim.itemsets, minCount: floor, minLength: Math.min(2, maxLength ?? 2), maxLength };
  const counts = Array.from(fpGrowth(baskets, probe), ({ count }) => count);
  // Just above the last one found, since any number of itemsets could tie with it.
  const minCount = counts.length < aim.itemsets ? floor : Math.min(counts[counts.length - 1] + 1, counts[0]);
  const support = `${figureText(minCount / baskets.length)} (${counted(minCount, "basket")})`;
  note(say`Chose a support of ${support}. To choose, add ${setting("minSupport")}.`);
  return { ...options, minCount };
}

function withConfidence<I extends Item>(itemsets: Itemsets<I>, options: Settings, aim: Aim, note: Note): Rule<I>[] {
  if (options.minConfidence !== undefined) return associationRules(itemsets, options);
  const { onStep, ...unwatched } = options;
  let [found, minConfidence]: [Rule<I>[], number] = [[], 0];
  for (minConfidence of aim.confidences) {
    found = associationRules(itemsets, { ...unwatched, minConfidence });
    if (found.length >= RULES_WANTED) break;
  }
  note(say`Chose a confidence of ${minConfidence}. To choose, add ${setting("minConfidence")}.`);
  return onStep ? associationRules(itemsets, { ...options, minConfidence }) : found;
}
