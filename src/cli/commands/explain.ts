import { TreeModel } from "../../algorithms/trees/model.js";
import { DataError } from "../../data/errors.js";
import { counted, figureText } from "../../data/figures.js";
import { takeRows } from "../../data/frame.js";
import { columnsOf } from "../../data/schema.js";
import type { Explanation } from "../../data/working.js";
import { LIMITS } from "../../io/limits.js";
import type { Block } from "../../report/document.js";
import type { CommandSpec } from "../command.js";
import { decided } from "../decisions.js";
import { finalOf, kindsOf } from "../final-model.js";
import { listFlag, outputFlags, type TableFlags, tableFlags, treeFlags } from "../flags.js";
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
import type { Session } from "../session.js";

interface ExplainFlags extends TableFlags, TreeFlags {
  readonly row?: string[];
}

const DEFAULT_ROWS = [1, 2, 3, 4, 5];
const MOST_INPUTS_SHOWN = 60;

export const explain: CommandSpec<ExplainFlags> = {
  usage: "explain <model> [file]",
  summary: "show a saved model, or why it predicts what it does for a file's rows",
  flags: () => [
    listFlag("--row <n>", "a row to explain, counted from 1; the default is the first five"),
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
    const explanations = await explainRows(file, saved, flags, session);
    if (kindsOf(model).includes("scaler")) {
      session.note("Values and distances are those of the scaled columns.");
    }
    const blocks = explanations.map(
      ({ row, prediction, steps }): Block => ({ type: "steps", title: `Row ${row}: ${figureText(prediction)}`, steps }),
    );
    await session.finish({ title: `Why ${modelPath} predicts what it does`, json: { explanations }, blocks, extras });
  },
};

async function explainRows(file: string, saved: ModelFile, flags: ExplainFlags, session: Session) {
  const { model } = saved;
  if (!model.explain)
    throw new DataError("This saved model cannot explain rows. Leave out the file to see the model itself.");
  const wanted = flags.row?.flatMap((rows) => rows.split(",")).map(Number) ?? DEFAULT_ROWS;
  const found: (Explanation & { row: number })[] = [];
  let seen = 0;
  for await (const { table, X } of readNewRows(file, saved, flags, session)) {
    const rows = wanted.filter((row) => Number.isInteger(row) && row > seen && row <= seen + table.rows);
    const explanations = model.explain(
      takeRows(
        X,
        rows.map((row) => row - seen - 1),
      ),
    );
    found.push(...explanations.map((explanation, at) => ({ row: rows[at], ...explanation })));
    seen += table.rows;
    if (found.length === wanted.length) return found;
  }
  if (flags.row)
    throw new DataError(`--row must be a whole number from 1 to ${seen}: the file has ${counted(seen, "row")}.`);
  return found;
}

function inputBlocks({ model, trainedOn }: ModelFile): Block[] {
  if (!model.schema?.named) return [];
  const rows = columnsOf(model.schema)
    .slice(0, MOST_INPUTS_SHOWN)
    .map(({ name, type, levels = [] }) => [name, type, levels.join(", ")]);
  const title = trainedOn?.target === undefined ? "It takes" : `It predicts ${trainedOn.target} from`;
  return [{ type: "table", title, columns: ["column", "type", "categories"], rows }];
}
