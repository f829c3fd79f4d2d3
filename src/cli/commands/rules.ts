import { APRIORI, ASSOCIATION_RULES, FP_GROWTH } from "../../algorithms/itemsets/index.js";
import { counted } from "../../data/figures.js";
import { BASKET_FORMS, type BasketForm } from "../../io/baskets/form.js";
import { toCsvBatches } from "../../io/csv-writer.js";
import { readBaskets } from "../../io/read.js";
import { isSameName } from "../../workflow/auto/algorithms.js";
import { findRules } from "../../workflow/auto/find-rules.js";
import type { CommandSpec } from "../command.js";
import {
  countFlag,
  csvFlag,
  explainFlag,
  type FileFlags,
  fileFlags,
  flag,
  listFlag,
  numberFlag,
  type OutputFlags,
  outputFlags,
  setFlag,
} from "../flags.js";
import { fileOptions } from "../input.js";
import { itemsetsBlock, ruleCharts, rulesBlock, rulesTables } from "../rule-blocks.js";
import { defined, parseSettings } from "../settings.js";

interface RulesFlags extends FileFlags, OutputFlags {
  readonly algorithm: string;
  readonly set?: string[];
  readonly minSupport?: number;
  readonly minConfidence?: number;
  readonly minLift?: number;
  readonly maxLength?: number;
  readonly antecedent?: string[];
  readonly consequent?: string[];
  readonly sort: "lift" | "confidence" | "support" | "leverage" | "conviction";
  readonly top: number;
  readonly form?: BasketForm;
  readonly order?: string[];
  readonly item?: string;
}

export const rules: CommandSpec<RulesFlags> = {
  usage: "rules <file>",
  summary: "find items that are bought together",
  flags: () => [
    flag("--algorithm <name>", "apriori or fp-growth, which give the same result").default("apriori"),
    numberFlag("--min-support <share>", "of the baskets; chosen to suit the file by default"),
    numberFlag("--min-confidence <share>", "chosen to suit the file by default"),
    numberFlag("--min-lift <n>", "1 means independent"),
    countFlag("--max-length <n>", "the most items in a rule"),
    listFlag("--antecedent <item>", "only rules from this item"),
    listFlag("--consequent <item>", "only rules to this item"),
    setFlag(),
    flag("--sort <measure>", "the order of the rules")
      .choices(["lift", "confidence", "support", "leverage", "conviction"])
      .default("lift"),
    countFlag("--top <n>", "how many to print").default(20),
    csvFlag("write all the rules"),
    explainFlag(),
    flag("--form <name>", "how the file holds baskets").choices(BASKET_FORMS),
    listFlag("--order <column>", "a column that names the order, in a file with a row per item"),
    flag("--item <column>", "the column of items, in such a file"),
    ...fileFlags(),
    ...outputFlags(),
  ],
  algorithm: (name) => [name && isSameName("apriori", name) ? APRIORI : FP_GROWTH, ASSOCIATION_RULES],
  async run([file], flags, session) {
    const { form, order, item, minSupport, minConfidence, minLift, maxLength, antecedent, consequent, sort, top } =
      flags;
    const baskets = await readBaskets(file, { ...fileOptions(flags, session), ...defined({ form, order, item }) });
    const { itemsets, rules } = findRules(baskets, {
      ...defined({
        minSupport,
        minConfidence,
        minLift,
        maxLength,
        antecedent,
        consequent,
        ...session.watch("Counting"),
      }),
      ...parseSettings(flags.set),
      algorithm: flags.algorithm,
      onMessage: session.note,
    });
    const found = rules.toSorted((a, b) => b[sort] - a[sort] || 0);
    await session.save(flags.out, "the rules", () => toCsvBatches(rulesTables(found)));

    const frequent = itemsets.top(top);
    const text = `${counted(baskets.length, "basket")}, ${counted(itemsets.size, "frequent itemset")}, ${counted(found.length, "rule")}`;
    await session.finish({
      title: `Association rules in ${file}`,
      json: {
        baskets: baskets.length,
        itemsets: itemsets.size,
        levels: itemsets.levels,
        topItemsets: frequent,
        rules: [...found],
      },
      blocks: [
        { type: "text", text },
        found.length > 0 ? rulesBlock(found.slice(0, top), sort) : itemsetsBlock(frequent),
      ],
      extras: () => ruleCharts(found, frequent),
    });
  },
};
