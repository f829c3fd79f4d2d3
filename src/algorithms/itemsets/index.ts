export { apriori } from "./apriori.js";
export type { Baskets } from "./baskets.js";
export { fpGrowth } from "./fp-growth.js";
export type { Itemset, Itemsets, Level as AprioriLevel } from "./itemsets.js";
export type { ItemsetOptions } from "./options.js";
export { parts } from "./parts.js";
export type { RuleOptions } from "./rule-options.js";
export { associationRules, type Rule as AssociationRule } from "./rules.js";
