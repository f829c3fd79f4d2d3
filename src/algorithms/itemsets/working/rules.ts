/** The working of the rules: each one's divisions, and for a few baskets the rules that were rejected. */
import type { Figure, Step } from "../../../data/working.js";
import { betterFirst, type Itemsets, type Rule } from "../model.js";
import type { RuleSettings } from "../options.js";
import { braces, mostRows, tableFor } from "./shared.js";

export type Fault = "low confidence" | "low lift" | "redundant";

export interface Sifted<R extends Rule = Rule> {
  readonly rules: R[];
  readonly dropped: Record<Fault, number>;
  /** Only if every split was tried. */
  readonly rejected?: (Rule & { readonly fault: Fault })[];
}

const COLUMNS = ["rule", "both / antecedent", "confidence", "consequent / all", "lift"];

/** Whether there is room to show every way of splitting the itemsets in two. */
export function fitsEverySplit(itemsets: Itemsets): boolean {
  let splits = 0;
  for (const { items } of itemsets) {
    splits += 2 ** items.length - 2;
    if (splits > mostRows(itemsets)) return false;
  }
  return true;
}

export function rulesSteps(
  itemsets: Itemsets,
  { rules, dropped, rejected = [] }: Sifted,
  settings: RuleSettings,
): Step[] {
  const { basketCount } = itemsets;
  const rowOf = ({ antecedent, consequent, count, confidence, lift }: Rule): Figure[] => {
    const division = `${count} / ${Math.round(count / confidence)}`;
    const expected = `${Math.round((basketCount * confidence) / lift)} / ${basketCount}`;
    return [`${braces(antecedent)} ⇒ ${braces(consequent)}`, division, confidence, expected, lift];
  };
  const facts = { ...dropped, kept: rules.length };
  const kept = {
    kind: "rules",
    title: "Rules from the itemsets",
    facts,
    table: tableFor(itemsets, COLUMNS, rules, rowOf),
  };
  if (rejected.length === 0) return [kept];
  const { minConfidence, minLift } = settings;
  const limits = { "least confidence": minConfidence, ...(minLift > 0 && { "least lift": minLift }) };
  const table = tableFor(itemsets, [...COLUMNS, "why"], rejected.toSorted(betterFirst), (rule) => [
    ...rowOf(rule),
    rule.fault,
  ]);
  return [{ kind: "rejected", title: "Rejected rules", facts: { ...limits, rejected: rejected.length }, table }, kept];
}
