import { TreeModel } from "../../algorithms/trees/model.js";
import { isDetector, verdictText } from "../../data/detector.js";
import { DataError } from "../../data/errors.js";
import { counted, figureText } from "../../data/figures.js";
import { takeRows } from "../../data/frame.js";
import { listText } from "../../data/part.js";
import { columnsOf } from "../../data/schema.js";
import type { Explanation } from "../../data/working.js";
import { LIMITS } from "../../io/limits.js";
import type { Block } from "../../report/document.js";
import { meanReasonBlocks, type RowReasons, rowReasonBlocks } from "../../report/reasons.js";
import { hasReasons, Reasons } from "../../report/row-reasons.js";
import type { CommandSpec } from "../command.js";
import { decided } from "../decisions.js";
import { finalOf } from "../final-model.js";
import { flag, listFlag, outputFlags, type TableFlags, tableFlags, treeFlags } from "../flags.js";
import {
  checkTreeFlags,
  modelBlocks,
  modelCharts,
  modelFacts,
  type TreeFlags,
  vectorBlocks,
  writeTree,
} from "../model-blocks.js";
import { type ModelFile, readModelFile } from "../model-file.js";
import { readNewRows } from "../new-rows.js";
import { savedRulesOutput } from "../rule-blocks.js";
import type { Session } from "../session.js";

interface ExplainFlags extends TableFlags, TreeFlags {
  readonly row?: string[];
  readonly class?: string;
}

const DEFAULT_ROWS = [1, 2, 3, 4, 5];
const MOST_INPUTS_SHOWN = 60;
const MOST_LEVELS_SHOWN = 12;

export const explain: CommandSpec<ExplainFlags> = {
  usage: "explain <model> [file]",
  summary: "show a saved model, or why it predicts what it does for a file's rows",
  flags: () => [
    listFlag("--row <n>", "a row to explain, counted from 1; the default is the first five"),
    flag(
      "--class <label>",
      "the class that contributions are about; among three or more, by default each row's prediction",
    ),
    ...treeFlags(),
    ...tableFlags(),
    ...outputFlags(),
  ],
  async run([modelPath, file], flags, session) {
    const saved = await readModelFile(modelPath);
    const { model } = saved;
    const final = finalOf(model);
    checkTreeFlags(flags, final instanceof TreeModel);
    await writeTree(model, flags, session);
    if (Array.isArray(model) && file === undefined)
      return session.finish({ title: modelPath, ...savedRulesOutput(model) });
    const extras = () => modelCharts(model);
    if (file === undefined) {
      // Sparse rows may have millions of unnamed columns.
      const columns = model.schema && model.schema.width <= LIMITS.columns ? columnsOf(model.schema) : undefined;
      const tree = final instanceof TreeModel && { nodes: final.nodes(), rules: final.toRules() };
      const json = {
        kind: final.kind,
        target: saved.trainedOn?.target,
        classes: model.classes,
        columns,
        ...modelFacts(model),
        ...decided(model).facts,
        ...tree,
      };
      return session.finish({
        title: modelPath,
        json,
        blocks: [...modelBlocks(model, flags, true), ...vectorBlocks(model), ...inputBlocks(saved)],
        extras,
      });
    }
    const { explanations, meanContributions } = await explainRows(file, saved, flags, session);
    const namesRows = explanations.some(({ steps }) =>
      steps.some(({ table }) => table?.columns.includes("training row")),
    );
    if (namesRows && saved.trainedOn?.numbering) session.note(`${saved.trainedOn.numbering}.`);
    const target = saved.trainedOn?.target;
    const wordFor = isDetector(model) ? verdictText : figureText;
    const blocks = explanations.flatMap(({ row, prediction, steps, contributions }): Block[] => [
      { type: "steps", title: `Row ${row}: ${wordFor(prediction)}`, steps },
      ...(contributions ? rowReasonBlocks(`Row ${row}`, contributions, target) : []),
    ]);
    if (meanContributions) blocks.push(...meanReasonBlocks(meanContributions, target));
    const json = { explanations, meanContributions };
    // Each row's table sits beside its chart in a report, so the model's own charts come last.
    if (session.flags.report !== undefined) blocks.push(...session.optional("the model's charts", extras));
    await session.finish({ title: `Why ${modelPath} predicts what it does`, json, blocks });
  },
};

async function explainRows(file: string, saved: ModelFile, flags: ExplainFlags, session: Session) {
  const { model } = saved;
  if (!model.explain)
    throw new DataError("This saved model cannot explain rows. Leave out the file to see the model itself.");
  let reasons = hasReasons(model) ? new Reasons(model, flags.class) : undefined;
  if (!reasons && flags.class !== undefined)
    throw new DataError("--class is for contributions, and this model has none.");
  const wanted = flags.row?.flatMap((rows) => rows.split(",")).map(Number) ?? DEFAULT_ROWS;
  const explanations: (Explanation & { row: number; contributions?: RowReasons })[] = [];
  let seen = 0;
  for await (const { table, X } of readNewRows(file, saved, flags, session)) {
    const rows = wanted.filter((row) => Number.isInteger(row) && row > seen && row <= seen + table.rows);
    const chosen = takeRows(
      X,
      rows.map((row) => row - seen - 1),
    );
    const found = model.explain(chosen);
    let contributions: RowReasons[] | undefined;
    try {
      contributions = reasons?.of(chosen);
    } catch (error) {
      // The rows have passed, so it is the model that cannot give them. Its steps are still worth showing.
      if (!(error instanceof DataError) || flags.class !== undefined) throw error;
      session.note(error.message);
      reasons = undefined;
    }
    explanations.push(
      ...found.map((explanation, at) => ({ row: rows[at], ...explanation, contributions: contributions?.[at] })),
    );
    seen += table.rows;
    if (reasons && !flags.row) reasons.sample(X);
    else if (explanations.length === wanted.length) break;
  }
  if (flags.row && explanations.length < wanted.length)
    throw new DataError(`--row must be a whole number from 1 to ${seen}: the file has ${counted(seen, "row")}.`);
  return { explanations, meanContributions: reasons?.means };
}

function inputBlocks({ model, trainedOn }: ModelFile): Block[] {
  if (!model.schema?.named) return [];
  const columns = columnsOf(model.schema);
  const whole = { rows: columns.length, columns: 3, noun: "columns" };
  const rows = columns
    .slice(0, MOST_INPUTS_SHOWN)
    .map(({ name, type, levels = [] }) => [name, type, listText(levels, MOST_LEVELS_SHOWN, "categories", String)]);
  const title = trainedOn?.target === undefined ? "It takes" : `It predicts ${trainedOn.target} from`;
  return [{ type: "table", title, columns: ["column", "type", "categories"], rows, whole }];
}
