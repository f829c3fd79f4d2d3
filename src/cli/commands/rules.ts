import { extname } from "node:path";
import { InvalidArgumentError } from "commander";
import { APRIORI, ASSOCIATION_RULES, FP_GROWTH } from "../../algorithms/itemsets/index.js";
import { savable } from "../../algorithms/itemsets/model.js";
import { counted } from "../../data/figures.js";
import { defined } from "../../data/options.js";
import { toCsvBatches } from "../../io/csv-writer.js";
import { BINARY_EXTENSION, modelContent } from "../../io/model-files.js";
import { isSameName } from "../../workflow/auto/algorithms.js";
import { findRules } from "../../workflow/auto/find-rules.js";
import { type HitRate, hitRate } from "../../workflow/auto/hit-rate.js";
import { type BasketFlags, basketFlags, readBasketFile } from "../basket-file.js";
import type { CommandSpec } from "../command.js";
import {
  countFlag,
  explainFlag,
  flag,
  listFlag,
  numberFlag,
  type OutputFlags,
  outputFlags,
  setFlag,
} from "../flags.js";
import { isOtherThanCsv } from "../outputs.js";
import { hitRateBlocks, itemsetsBlock, ruleCharts, rulesBlock, rulesTables } from "../rule-blocks.js";
import { parseSettings } from "../settings.js";

interface RulesFlags extends BasketFlags, OutputFlags {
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
  readonly forRecommending?: boolean;
  readonly hitRate?: boolean;
  readonly hitTop?: number;
  readonly seed?: number;
}

const isModelName = (path: string) => [".json", BINARY_EXTENSION].includes(extname(path).toLowerCase());

function outputName(path: string): string {
  if (isModelName(path) || !isOtherThanCsv(path)) return path;
  throw new InvalidArgumentError("End its name in .csv for a table, or in .json for rules that can be loaded.");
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
    flag("--out <file>", "write all the rules: as a table to .csv, or for `recommend` to .json").argParser(outputName),
    flag("--for-recommending", "choose thresholds that give many rules to serve, not a few to read"),
    flag("--hit-rate", "test the rules as recommendations on held-out baskets, beside the best sellers"),
    countFlag("--hit-top <n>", "how many items that test recommends; the default is 10").implies({ hitRate: true }),
    countFlag("--seed <n>", "for that test; the default is 0", 0),
    explainFlag(),
    ...basketFlags(),
    ...outputFlags(),
  ],
  algorithm: (name) => [name && isSameName("apriori", name) ? APRIORI : FP_GROWTH, ASSOCIATION_RULES],
  async run([file], flags, session) {
    const { minSupport, minConfidence, minLift, maxLength, antecedent, consequent, sort, top, seed, out } = flags;
    const { baskets } = await readBasketFile(file, flags, session);
    const options = {
      ...defined({ minSupport, minConfidence, minLift, maxLength, antecedent, consequent }),
      forRecommending: flags.forRecommending,
      ...parseSettings(flags.set),
      algorithm: flags.algorithm,
      onMessage: session.note,
    };
    const { itemsets, rules } = findRules(baskets, { ...defined({ ...session.watch("Counting") }), ...options });
    const found = rules.toSorted((a, b) => b[sort] - a[sort] || 0);
    await session.save(out, "the rules", () =>
      out && isModelName(out) ? modelContent(out, savable([...rules])) : toCsvBatches(rulesTables(found)),
    );
    let hits: HitRate | undefined;
    if (flags.hitRate) {
      const own = { top: flags.hitTop, seed, onProgress: session.progress("Holding out") };
      await session.despiteFailure(async () => {
        hits = hitRate(baskets, { ...options, ...own });
      });
    }

    const frequent = itemsets.top(top);
    const text = `${counted(baskets.length, "basket")}, ${counted(itemsets.size, "frequent itemset")}, ${counted(found.length, "rule")}`;
    await session.finish({
      title: `Association rules in ${file}`,
      json: {
        baskets: baskets.length,
        itemsets: itemsets.size,
        levels: itemsets.levels,
        topItemsets: frequent,
        hitRate: hits && { ...hits, train: hits.train.length, tested: hits.tested.length, notes: undefined },
        rules: [...found],
      },
      blocks: [
        { type: "text", text },
        found.length > 0 ? rulesBlock(found, top, sort) : itemsetsBlock(frequent, itemsets.size),
        ...(hits ? hitRateBlocks(hits) : []),
      ],
      extras: () => ruleCharts(found, frequent, itemsets.size),
    });
  },
};
