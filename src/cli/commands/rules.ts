import { apriori } from "../../algorithms/itemsets/apriori.js";
import { fpGrowth } from "../../algorithms/itemsets/fp-growth.js";
import type { Itemsets } from "../../algorithms/itemsets/itemsets.js";
import { associationRules, type Rule } from "../../algorithms/itemsets/rules.js";
import { OptionError, quote } from "../../data/errors.js";
import { counted, figureText } from "../../data/figures.js";
import type { BasketForm } from "../../io/baskets/form.js";
import { toCsv } from "../../io/csv-writer.js";
import { readBaskets } from "../../io/read.js";
import { isSameName } from "../algorithms.js";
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
import { itemsetsBlock, ruleCharts, rulesBlock, rulesTable } from "../rule-blocks.js";
import type { Session } from "../session.js";
import { defined, parseSettings, type Settings } from "../settings.js";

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

const RULE_OPTIONS = [
  "minConfidence",
  "minLift",
  "antecedent",
  "consequent",
  "maxConsequentLength",
  "dropRedundant",
  "maxRules",
];
/** With no support given, it is set to find about this many itemsets of two or more items. */
const ITEMSETS_WANTED = 500;
/** But an itemset needs this share of the baskets, or MIN_EVIDENCE of them if that is fewer, and at least two. */
const SMALL_FILE_SUPPORT = 0.1;
const MIN_EVIDENCE = 10;
/** With no confidence given, the first of these that finds enough rules. */
const CONFIDENCES = [0.8, 0.5, 0.25, 0.1];
const RULES_WANTED = 20;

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
    flag("--form <name>", "how the file holds baskets").choices(["lines", "long", "onehot", "table"]),
    listFlag("--order <column>", "a column that names the order, in a file with a row per item"),
    flag("--item <column>", "the column of items, in such a file"),
    ...fileFlags(),
    ...outputFlags(),
  ],
  async run([file], flags, session) {
    const { form, order, item, minSupport, minConfidence, minLift, maxLength, antecedent, consequent, sort, top } =
      flags;
    const mine = minerNamed(flags.algorithm);
    const baskets = await readBaskets(file, { ...fileOptions(flags, session), ...defined({ form, order, item }) });
    const given = Object.entries({
      ...defined({ minSupport, minConfidence, minLift, maxLength, antecedent, consequent }),
      ...parseSettings(flags.set),
    });
    const [forRules, forItemsets] = [true, false].map((wanted) =>
      Object.fromEntries(given.filter(([name]) => RULE_OPTIONS.includes(name) === wanted)),
    );
    checkItems(baskets, [...(antecedent ?? []), ...(consequent ?? [])]);
    if (forItemsets.maximal) session.note("Maximal itemsets give no rules, since their subsets are not counted.");
    const itemsets = mine<string>(baskets, {
      ...withSupport(baskets, forItemsets, session),
      ...defined(session.watch("Counting")),
    });
    const found = forItemsets.maximal
      ? []
      : findRules(itemsets, forRules, session).toSorted((a, b) => b[sort] - a[sort] || 0);
    if (flags.out) await session.write(flags.out, "the rules", toCsv(rulesTable(found)));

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

function minerNamed(name: string): typeof apriori {
  if (isSameName("apriori", name)) return apriori;
  if (isSameName("fp-growth", name)) return fpGrowth;
  throw new OptionError(`There is no algorithm ${quote(name)}. Choose from apriori, fp-growth.`, "algorithm");
}

/** A misspelt item would look like one that has no rules. */
function checkItems(baskets: readonly string[][], items: readonly string[]): void {
  const absent = items.find((item) => !baskets.some((basket) => basket.includes(item)));
  if (absent === undefined) return;
  const all = baskets.flat();
  const example = all.find((item) => item.toLowerCase().includes(absent.toLowerCase())) ?? all[0];
  throw new OptionError(`No basket holds ${quote(absent)}. Items are spelt like ${quote(example)}.`);
}

function withSupport(baskets: string[][], options: Settings, session: Session): Settings {
  if (["minSupport", "minCount", "topK"].some((name) => options[name] !== undefined) || baskets.length === 0)
    return options;
  const floor = Math.max(2, Math.min(MIN_EVIDENCE, Math.ceil(SMALL_FILE_SUPPORT * baskets.length)));
  const longest = Number(options.maxLength ?? Infinity);
  const probe = {
    topK: ITEMSETS_WANTED,
    minCount: floor,
    minLength: Math.min(2, longest),
    ...defined({ maxLength: options.maxLength }),
  };
  const counts = Array.from(fpGrowth(baskets, probe), ({ count }) => count);
  // Just above the last one found, since any number of itemsets could tie with it.
  const minCount = counts.length < ITEMSETS_WANTED ? floor : Math.min(counts[counts.length - 1] + 1, counts[0]);
  session.note(
    `Chose a support of ${figureText(minCount / baskets.length)} (${counted(minCount, "basket")}). To choose, add --min-support SHARE.`,
  );
  return { ...options, minCount };
}

function findRules(itemsets: Itemsets<string>, options: Settings, session: Session): Rule<string>[] {
  if (options.minConfidence !== undefined) return associationRules(itemsets, options);
  let [found, minConfidence]: [Rule<string>[], number] = [[], 0];
  for (minConfidence of CONFIDENCES) {
    found = associationRules(itemsets, { ...options, minConfidence });
    if (found.length >= RULES_WANTED) break;
  }
  session.note(`Chose a confidence of ${minConfidence}. To choose, add --min-confidence SHARE.`);
  return found;
}
