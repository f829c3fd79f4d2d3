/** The detail behind a score: the confusion matrix and each class's scores, or the size of the errors. */
import { figureText } from "../data/figures.js";
import type { Label } from "../data/labels.js";
import { type ClassDetail, type Detail, mistakesOf } from "../evaluation/detail.js";
import type { Block } from "../report/document.js";

/** Beyond this many classes, counts cannot be read across a line. */
const MOST_CLASSES = 30;
const MOST_MISTAKES_SHOWN = 15;
const WIDEST_TABLE = 80;
const KEYS = "abcdefghijklmnopqrstuvwxyzABCD";

/** `whose` says which rows, such as "pooled over the 5 folds". */
export function detailBlocks(detail: Detail, whose: string): Block[] {
  if ("rmse" in detail)
    return [{ type: "text", text: `RMSE ${figureText(detail.rmse)} and MAE ${figureText(detail.mae)}, ${whose}` }];
  return [
    { type: "text", text: `kappa ${detail.kappa.toFixed(3)}, ${whose}` },
    ...confusionBlocks(detail, whose),
    classTable(detail, `Scores by class, ${whose}`),
  ];
}

function confusionBlocks(detail: ClassDetail, whose: string): Block[] {
  const { confusion: counts, classes } = detail;
  if (!counts) return [];
  const labels = classes.map(({ label }) => String(label));
  if (labels.length <= MOST_CLASSES) {
    const title = `Confusion matrix, ${whose} (actual down, predicted across)`;
    return [confusionTable(title, labels, counts)];
  }
  const mistakes = mistakesOf(detail);
  const whole = { rows: mistakes.length, columns: 3, noun: "kinds of mistake" };
  const rows = mistakes
    .slice(0, MOST_MISTAKES_SHOWN)
    .map(({ actual, predicted, rows }) => [String(actual), String(predicted), rows]);
  const title = `Commonest mistakes, ${whose} (--json has the confusion matrix)`;
  return rows.length > 0 ? [{ type: "table", title, columns: ["actual", "predicted", "rows"], rows, whole }] : [];
}

/** If the names would not fit across, they go to the right of the counts, and short keys head the columns. */
function confusionTable(title: string, names: readonly string[], counts: readonly number[][]): Block {
  const widthsUnder = (heads: readonly string[]) =>
    heads.map((head, at) => Math.max(head.length, ...counts.map((row) => String(row[at]).length)));
  const side = Math.max(...names.map(({ length }) => length));
  const table = { columns: ["", ...names], rows: counts.map((row, at) => [names[at], ...row]) };
  if (widthsUnder(names).reduce((sum, width) => sum + width + 2, side) <= WIDEST_TABLE)
    return { type: "table", title, ...table };
  const areShort = names.every((name) => /^[!-~]{1,3}$/.test(name));
  const keys = areShort ? names : names.map((_, at) => KEYS[at]);
  const widths = widthsUnder(keys);
  const line = (cells: readonly Label[]) => cells.map((cell, at) => String(cell || ".").padStart(widths[at])).join(" ");
  const lines = counts.map((row, at) => `${line(row)} | ${areShort ? "" : `${keys[at]} = `}${names[at]}`);
  return { type: "lines", title, lines: [line(keys), ...lines], table };
}

/** Of too many classes, those that are missed most. */
export function classTable({ classes }: Pick<ClassDetail, "classes">, title: string): Block {
  const isCut = classes.length > MOST_CLASSES;
  const shown = isCut ? classes.toSorted((a, b) => a.recall - b.recall).slice(0, MOST_CLASSES) : classes;
  return {
    type: "table",
    title,
    whole: { rows: classes.length, columns: 5, noun: "classes", picked: "those with the lowest recall" },
    columns: ["class", "precision", "recall", "F1", "rows"],
    rows: shown.map(({ label, precision, recall, f1, support }) => [String(label), precision, recall, f1, support]),
  };
}
