/**
 * Finds a basket's best rules without reading the others. A suggestion is a rule with one item of its consequent, and
 * they are numbered from the best. Each is a path in a trie:
 *
 *   the antecedent's rarest item › the item suggested › the rest of the antecedent
 *
 * So a search starts only from the basket's items, and passes over all that suggests one of them in a single step.
 * A node knows the best suggestion below it and its children are in that order, so the search leaves a node at the
 * first child that cannot beat what it has.
 */
import { withRoom } from "../../../compute/growing.js";
import { lookUp, type Name } from "../../../compute/numbering.js";
import { indices } from "../../../data/vector.js";
import { sortByInsertion } from "../alphabet.js";
import type { Recommendation, Rule } from "../model.js";

/** Worse than any suggestion. */
const NONE = 2 ** 31 - 1;

/** A node's item, the best suggestion at or below it, the one that ends at it, and its first child. */
const ITEM = 0;
const BEST = 1;
const OWN = 2;
const CHILDREN = 3;
const FIELDS = 4;

export class RuleIndex {
  readonly #rules: readonly Rule[];
  readonly #suggestions: Suggestions;
  readonly #nodes: Int32Array;
  /** By item: the node that starts with it, or 0. */
  readonly #starts: Int32Array;
  /** By item, during a search: whether the basket holds it, and its best suggestion so far. */
  readonly #held: Uint8Array;
  readonly #found: Int32Array;

  /** The rules come best first. */
  constructor(rules: readonly Rule[]) {
    this.#rules = rules;
    this.#suggestions = suggestionsOf(rules);
    const { length } = this.#suggestions.names;
    const nodes = trieOf(this.#suggestions);
    this.#nodes = nodes;
    this.#starts = new Int32Array(length);
    for (let node = FIELDS; node < nodes[FIELDS + CHILDREN]; node += FIELDS) this.#starts[nodes[node + ITEM]] = node;
    this.#held = new Uint8Array(length);
    this.#found = new Int32Array(length).fill(NONE);
  }

  best(basket: readonly Name[], top: number): Recommendation[] {
    const { numbers, names, items, ruleOf } = this.#suggestions;
    const known: number[] = [];
    for (const name of basket) {
      const item = lookUp(numbers, name);
      if (item === undefined || this.#held[item]) continue;
      this.#held[item] = 1;
      known.push(item);
    }
    const leaders: number[] = [];
    for (const item of known) if (this.#starts[item] > 0) this.#searchFrom(this.#starts[item], leaders, top);
    for (const item of known) this.#held[item] = 0;
    for (const leader of leaders) this.#found[items[leader]] = NONE;
    return leaders.map((leader) => ({ item: names[items[leader]], rule: this.#rules[ruleOf[leader]] }));
  }

  /** Keeps in `leaders` the `top` best suggestions, in order and of different items. */
  #searchFrom(start: number, leaders: number[], top: number): void {
    const nodes = this.#nodes;
    const found = this.#found;
    for (let node = nodes[start + CHILDREN], end = nodes[start + FIELDS + CHILDREN]; node < end; node += FIELDS) {
      const last = leaders.length === top ? leaders[top - 1] : NONE;
      if (nodes[node + BEST] >= last) return;
      const item = nodes[node + ITEM];
      const bar = Math.min(last, found[item]);
      if (this.#held[item] || nodes[node + BEST] >= bar) continue;
      const suggestion = this.#bestBelow(node, bar);
      if (suggestion === bar) continue;
      // It takes the place of the item's earlier suggestion, or else of the last leader, and then moves up.
      let at = bar === NONE ? leaders.length : leaders.lastIndexOf(bar);
      if (bar !== NONE) found[this.#suggestions.items[bar]] = NONE;
      for (; at > 0 && leaders[at - 1] > suggestion; at--) leaders[at] = leaders[at - 1];
      leaders[at] = suggestion;
      found[item] = suggestion;
    }
  }

  /** The best suggestion that applies, or `bar` if none is better. */
  #bestBelow(parent: number, bar: number): number {
    const nodes = this.#nodes;
    let best = Math.min(bar, nodes[parent + OWN]);
    const end = nodes[parent + FIELDS + CHILDREN];
    for (let node = nodes[parent + CHILDREN]; node < end && nodes[node + BEST] < best; node += FIELDS) {
      if (this.#held[nodes[node + ITEM]]) best = this.#bestBelow(node, best);
    }
    return best;
  }
}

type Suggestions = ReturnType<typeof suggestionsOf>;

/** Rule r's antecedent is `members` from `starts[r]` up to `starts[r + 1]`, with the item in fewest rules first. */
function suggestionsOf(rules: readonly Rule[]) {
  const numbers = new Map<Name, number>();
  const [names, uses]: [Name[], number[]] = [[], []];
  const numberOf = (name: Name) => {
    const known = numbers.get(name);
    if (known !== undefined) return known;
    numbers.set(name, names.length);
    uses.push(0);
    return names.push(name) - 1;
  };
  const total = (side: "antecedent" | "consequent") => rules.reduce((sum, rule) => sum + rule[side].length, 0);
  const [starts, members] = [new Int32Array(rules.length + 1), new Int32Array(total("antecedent"))];
  const items = new Int32Array(total("consequent"));
  const ruleOf = new Int32Array(items.length);
  for (let rule = 0, member = 0, suggestion = 0; rule < rules.length; rule++) {
    for (const name of rules[rule].antecedent) {
      members[member] = numberOf(name);
      uses[members[member++]]++;
    }
    for (const name of rules[rule].consequent) {
      items[suggestion] = numberOf(name);
      ruleOf[suggestion++] = rule;
    }
    starts[rule + 1] = member;
  }
  const rarestFirst = indices(names.length).sort((a, b) => uses[a] - uses[b]);
  const places = new Int32Array(names.length);
  for (const [place, item] of rarestFirst.entries()) places[item] = place;
  for (let at = 0; at < members.length; at++) members[at] = places[members[at]];
  for (let rule = 0; rule < rules.length; rule++) sortByInsertion(members, starts[rule], starts[rule + 1]);
  for (let at = 0; at < members.length; at++) members[at] = rarestFirst[members[at]];
  return { numbers, names, starts, members, items, ruleOf };
}

/**
 * Builds a level at a time, dealing each node's suggestions out to its children, so that no child is searched for.
 * They are a linked list from the node's best. A node's children end where those of the next node start.
 */
function trieOf({ names, starts, members, items, ruleOf }: Suggestions): Int32Array {
  const links = indices(items.length).map((suggestion) => (suggestion + 1 < items.length ? suggestion + 1 : NONE));
  const [childWith, lastWith] = [new Int32Array(names.length), new Int32Array(names.length)];
  let nodes: Int32Array = Int32Array.of(-1, items.length > 0 ? 0 : NONE, NONE, 0, 0, 0, 0, 0);
  let size = FIELDS;
  for (let node = 0, depth = 0, levelEnd = size; node < size; node += FIELDS) {
    if (node === levelEnd) [depth, levelEnd] = [depth + 1, size];
    const firstChild = size;
    nodes[node + CHILDREN] = firstChild;
    nodes[node + OWN] = NONE;
    for (let suggestion = nodes[node + BEST], next = NONE; suggestion !== NONE; suggestion = next) {
      const rule = ruleOf[suggestion];
      const at = starts[rule] + Math.max(depth - 1, 0);
      if (at === starts[rule + 1] && depth > 1) {
        // The rest are worse and ask more of the basket, so they could never be chosen.
        nodes[node + OWN] = suggestion;
        break;
      }
      const item = depth === 1 ? items[suggestion] : members[at];
      if (childWith[item] >= firstChild) links[lastWith[item]] = suggestion;
      else {
        nodes = withRoom(nodes, size + 2 * FIELDS);
        nodes[size + ITEM] = item;
        nodes[size + BEST] = suggestion;
        childWith[item] = size;
        size += FIELDS;
      }
      lastWith[item] = suggestion;
      next = links[suggestion];
      links[suggestion] = NONE;
    }
  }
  nodes[size + CHILDREN] = size;
  return nodes.slice(0, size + FIELDS);
}
