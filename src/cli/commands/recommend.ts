import { RULES_KIND, type Rule } from "../../algorithms/itemsets/model.js";
import { recommend as recommendFor } from "../../algorithms/itemsets/recommend.js";
import { inOtherType } from "../../compute/numbering.js";
import { ModelFileError, OptionError, quote, quoteList } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { partsText } from "../../data/part.js";
import { toCsvBatches } from "../../io/csv-writer.js";
import { readModel } from "../../io/model-files.js";
import { type BasketFlags, basketFlags, readBasketFile } from "../basket-file.js";
import type { CommandSpec } from "../command.js";
import { countFlag, csvFlag, listFlag, type OutputFlags, outputFlags } from "../flags.js";
import { itemsIn, recommendationsBlock, recommendationsTables } from "../rule-blocks.js";

interface RecommendFlags extends BasketFlags, OutputFlags {
  readonly basket?: string[];
  readonly top: number;
}

const MOST_BASKETS_SHOWN = 10;
const HOW_TO_SAVE = "Save rules with: orebody rules FILE --for-recommending --out rules.json";

export const recommend: CommandSpec<RecommendFlags> = {
  usage: "recommend <rules> [file]",
  summary: "suggest items for baskets, from saved rules",
  flags: () => [
    listFlag("--basket <item>", "an item of one basket, in place of a file of baskets"),
    countFlag("--top <n>", "the most items for a basket").default(10),
    csvFlag("write a row for each basket and recommended item"),
    ...basketFlags(),
    ...outputFlags(),
  ],
  async run([rulesPath, file], flags, session) {
    const { basket, top } = flags;
    if ((file === undefined) === (basket === undefined))
      throw new OptionError("Give either a file of baskets, or --basket ITEM for each item of one basket.");
    const rules = await readRules(rulesPath);
    const { baskets, ids } = basket ? { baskets: [basket] } : await readBasketFile(file, flags, session);
    const results = baskets.map((items, at) => ({
      basket: ids?.[at] ?? at + 1,
      items,
      recommendations: recommendFor(rules, items, { top }),
    }));
    const served = results.filter(({ recommendations }) => recommendations.length > 0);
    const unknown = basket || served.length === 0 ? unknownItems(rules, baskets) : [];
    if (unknown.length > 0) session.note(`No rule has ${quoteList(unknown)}.`);
    await session.save(flags.out, "the recommendations", () => toCsvBatches(recommendationsTables(served)));

    const shown = served.slice(0, MOST_BASKETS_SHOWN);
    const part = partsText({ shown: shown.length, all: served.length, noun: "baskets" });
    const cut = part ? `; here are ${part}, and --out writes them all` : "";
    const text = `Recommendations for ${served.length.toLocaleString("en")} of ${counted(baskets.length, "basket")}, from ${counted(rules.length, "rule")}${cut}`;
    await session.finish({
      title: `Recommendations from ${rulesPath}`,
      json: { baskets: results },
      blocks: [{ type: "text", text }, ...shown.map(recommendationsBlock)],
    });
  },
};

async function readRules(path: string): Promise<readonly Rule[]> {
  if (/\.csv$/i.test(path)) throw new ModelFileError(`${path} is a table, not saved rules. ${HOW_TO_SAVE}`);
  const saved = await readModel<Rule[] & { kind: string }>(path);
  if (saved.kind === RULES_KIND) return saved;
  throw new ModelFileError(`${path} holds a model of the kind ${quote(saved.kind)}, not rules. ${HOW_TO_SAVE}`);
}

/** A misspelt item, or a misread file, would look like a basket that needs nothing. */
function unknownItems(rules: readonly Rule[], baskets: readonly string[][]): string[] {
  const known = itemsIn(rules);
  return [...new Set(baskets.flat())].filter((item) => !known.has(item) && !known.has(inOtherType(item)));
}
