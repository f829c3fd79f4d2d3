import { readFileSync } from "node:fs";
import { apriori, associationRules, fpGrowth, recommend } from "orebody";
import { publicFile } from "../support/data.js";
import { javascript, python } from "../support/peers.js";
import { within } from "../support/workloads.js";

/** Both sides start from lists of strings, as a file gives them. The scale repeats the baskets. */
function basketsIn(name, options) {
  const { path, missing } = publicFile(`baskets/${name}`);
  const data = (size) => {
    const lines = readFileSync(path, "utf8").trim().split("\n");
    const baskets = lines.map((line) => line.trim().split(name.endsWith(".csv") ? "," : " "));
    return {
      baskets: Array.from({ length: baskets.length * size.scale }, (_, at) => baskets[at % baskets.length]),
      options,
    };
  };
  return { missing, data, agree: within(0) };
}

/** Reads every itemset, which makes its array of items, as the peer makes its tuples. */
function readAll(itemsets) {
  let [size, items, total] = [0, 0, 0];
  for (const itemset of itemsets) {
    size++;
    items += itemset.items.length;
    total += itemset.count;
  }
  return [size, items, total];
}

const mining = (name, mine, file, options, target) => ({
  name: `itemsets/${name}`,
  input: `${mine.name}, ${file}, ${Object.entries(options).flat().join(" ")}, all itemsets read`,
  target,
  ...basketsIn(file, options),
  ours: ({ baskets }) => ({ run: () => readAll(mine(baskets, options)), answer: (totals) => totals }),
  peer: python("PyFIM, the faster of Eclat and FP-growth", "itemsets_peer.itemsets", "OREBODY_PYFIM"),
});

/** Few, since the scan reads every rule for most of them. */
const REQUESTS = 20;
const TOP = 10;

/** Rules come best first, so the scan can stop as soon as it has enough items. */
function scan(rules, basket) {
  const [held, found] = [new Set(basket), new Set()];
  for (const { antecedent, consequent } of rules) {
    if (!antecedent.every((item) => held.has(item))) continue;
    for (const item of consequent) if (!held.has(item) && found.add(item).size === TOP) return [...found];
  }
  return [...found];
}

/** The rules are mined, and indexed by a first request, before the clock starts. */
function recommending(name, file, minSupport, minConfidence) {
  const serving =
    (itemsFor) =>
    ({ baskets }) => {
      const rules = associationRules(fpGrowth(baskets, { minSupport }), { minConfidence });
      itemsFor(rules, []);
      return {
        run: () => baskets.slice(0, REQUESTS).flatMap((basket) => itemsFor(rules, basket)),
        answer: (items) => [items.length, items.reduce((total, item, at) => total + Number(item) * (at + 1), 0)],
      };
    };
  return {
    name: `itemsets/${name}`,
    input: `recommend, ${REQUESTS} baskets of ${file}, rules at support ${minSupport} and confidence ${minConfidence}`,
    ...basketsIn(file),
    ours: serving((rules, basket) => recommend(rules, basket, { top: TOP }).map(({ item }) => item)),
    peer: javascript("a plain scan of the rules", serving(scan)),
  };
}

export default [
  mining("sparse-fp-growth", fpGrowth, "retail.dat", { minSupport: 0.0002 }, 2),
  mining("sparse-apriori", apriori, "retail.dat", { minSupport: 0.0002 }, 2),
  mining("dense-fp-growth", fpGrowth, "chess.dat", { minSupport: 0.5 }, 3),
  mining("dense-apriori", apriori, "chess.dat", { minSupport: 0.5 }, 3),
  mining("synthetic-fp-growth", fpGrowth, "T10I4D100K.dat", { minSupport: 0.0005 }, 2),
  mining("synthetic-apriori", apriori, "T10I4D100K.dat", { minSupport: 0.0005 }, 2),
  mining("groceries", fpGrowth, "groceries.csv", { minSupport: 0.001 }),
  mining("closed", fpGrowth, "chess.dat", { minSupport: 0.6, closed: true }),
  mining("maximal", fpGrowth, "chess.dat", { minSupport: 0.5, maximal: true }),
  {
    name: "itemsets/rules",
    input: "fpGrowth and associationRules, retail.dat, minSupport 0.0005, confidence 0.5, one item in the consequent",
    ...basketsIn("retail.dat", { minSupport: 0.0005 }),
    ours: ({ baskets, options }) => ({
      run: () => associationRules(fpGrowth(baskets, options), { minConfidence: 0.5, maxConsequentLength: 1 }),
      answer: (rules) => [rules.length, rules.reduce((total, { count }) => total + count, 0)],
    }),
    peer: python("PyFIM, the faster of Eclat and FP-growth", "itemsets_peer.rules", "OREBODY_PYFIM"),
  },
  recommending("recommend-sparse", "retail.dat", 0.00013, 0.03),
  recommending("recommend-dense", "chess.dat", 0.8, 0.8),
];
