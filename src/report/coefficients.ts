/** A linear model's coefficients, in the file's own units. */
import { largest } from "../compute/largest.js";
import { counted } from "../data/figures.js";
import type { Fitted } from "../data/learner.js";
import { columnOf, type Matrix, toRows } from "../data/matrix.js";
import { MOST_COLUMNS } from "../data/trace.js";
import type { Figure } from "../data/working.js";
import { type Coefficients, coefficients, isLinear } from "../workflow/preprocessing/coefficients.js";
import type { Block } from "./document.js";

const MOST_FEATURES = { brief: 15, whole: 200 };
const UNITS = "for one unit of each column, strongest first";

/** The features come in the order of their scaled coefficients, since sizes in different units cannot be compared. */
export function coefficientBlocks(model: Fitted, whole: boolean): Block[] {
  if (!isLinear(model)) return [];
  const found = coefficients(model);
  const { features, classes = [], coef, intercept, references, oddsRatios } = found;
  const strengths = strengthsOf(found);
  const used = strengths.filter((strength) => strength > 0).length;
  const shown = largest(strengths, Math.min(used, MOST_FEATURES[whole ? "whole" : "brief"]));
  const table = (title: string, headings: string[], top: Figure[][], rowOf: (at: number) => Figure[]): Block => {
    const all = [["column", ...headings], ...top, ...shown.map((at) => [features[at], ...rowOf(at)])];
    const [columns, ...rows] = all.map((row) => row.slice(0, MOST_COLUMNS));
    const size = { rows: top.length + used, columns: all[0].length };
    const isCut = rows.length < size.rows || columns.length < size.columns;
    return { type: "table", title, columns: columns as string[], rows, ...(isCut && { whole: size }) };
  };
  const top = [["(intercept)", ...intercept]];
  const coefOf = (at: number): Figure[] => [...columnOf(coef, at)];
  const against = shown.some((at) => references[at] !== null) ? ["against"] : [];
  const oddsOf = (ratios: Matrix, at: number) => [...columnOf(ratios, at), ...against.map(() => references[at])];
  const names = classes.map(String);
  const blocks: Block[] = [];
  if (coef.rows > 1) {
    blocks.push(table(`Coefficients of each class's score, ${UNITS}`, names, top, coefOf));
    const [title, headings] = [`Odds ratios of each class to ${names[0]}`, [...names.slice(1), ...against]];
    if (oddsRatios) blocks.push(table(title, headings, [], (at) => oddsOf(oddsRatios, at).slice(1)));
  } else if (oddsRatios) {
    const odds = ["odds ratio", ...against];
    const rowOf = (at: number) => [...coefOf(at), ...oddsOf(oddsRatios, at)];
    const title = `Coefficients of the log odds of ${names[0]}, ${UNITS}`;
    blocks.push(table(title, ["coefficient", ...odds], [[...top[0], ...odds.map(() => null)]], rowOf));
  } else {
    const subject = names.length > 0 ? ` of the score for ${names[0]}` : "";
    blocks.push(table(`Coefficients${subject}, ${UNITS}`, ["coefficient"], top, coefOf));
  }
  const text = `The coefficient is 0 for ${features.length - used} of ${counted(features.length, "column")}.`;
  return used < features.length ? [...blocks, { type: "text", text }] : blocks;
}

/** For JSON, where every feature is listed. */
export function coefficientFacts(model: Fitted) {
  if (!isLinear(model)) return {};
  const { features, classes, coef, intercept, references, oddsRatios } = coefficients(model);
  const facts = {
    features,
    classes,
    coef: toRows(coef),
    intercept: [...intercept],
    ...(oddsRatios && { oddsRatios: toRows(oddsRatios), references }),
  };
  return { coefficients: facts };
}

function strengthsOf({ scaled: { cols, data } }: Coefficients): Float64Array {
  const strengths = new Float64Array(cols);
  for (let at = 0; at < data.length; at++) strengths[at % cols] = Math.max(strengths[at % cols], Math.abs(data[at]));
  return strengths;
}
