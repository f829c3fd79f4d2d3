/** A linear model's coefficients, in the file's own units. */
import { largest } from "../compute/largest.js";
import { counted } from "../data/figures.js";
import type { Fitted } from "../data/learner.js";
import { columnOf, toRows } from "../data/matrix.js";
import { stepTable } from "../data/trace.js";
import type { Block } from "../report/document.js";
import { type Coefficients, coefficients, isLinear } from "../workflow/preprocessing/coefficients.js";

const MOST_FEATURES = { brief: 15, whole: 200 };
/** With more classes than this, the odds ratios get no table, since it would be cut as the first is. */
const MOST_CLASSES_WITH_ODDS = 11;

/** The features come in the order of their scaled coefficients, since sizes in different units cannot be compared. */
export function coefficientBlocks(model: Fitted, whole: boolean): Block[] {
  if (!isLinear(model)) return [];
  const found = coefficients(model);
  const { features, classes = [], coef, intercept, oddsRatios } = found;
  const strengths = strengthsOf(found);
  const used = strengths.filter((strength) => strength > 0).length;
  const shown = [...largest(strengths, Math.min(used, MOST_FEATURES[whole ? "whole" : "brief"]))];
  const table = (
    title: string,
    headings: string[],
    first: (number | null)[],
    rowOf: (at: number) => number[],
  ): Block => {
    const all = [
      ...(first.length > 0 ? [["(intercept)", ...first]] : []),
      ...shown.map((at) => [features[at], ...rowOf(at)]),
    ];
    const { columns } = stepTable(["column", ...headings], [], () => []);
    const size = { rows: all.length + used - shown.length, columns: headings.length + 1 };
    const isCut = used > shown.length || columns.length < size.columns;
    return {
      type: "table",
      title,
      columns,
      rows: all.map((row) => row.slice(0, columns.length)),
      ...(isCut && { whole: size }),
    };
  };
  const zeros: Block[] =
    used < features.length
      ? [
          {
            type: "text",
            text: `The coefficient is 0 for ${features.length - used} of ${counted(features.length, "column")}.`,
          },
        ]
      : [];
  const units = "for one unit of each column, strongest first";
  if (coef.rows === 1) {
    const subject =
      classes.length === 0 ? "" : oddsRatios ? ` of the log odds of ${classes[0]}` : ` of the score for ${classes[0]}`;
    const [headings, first] = oddsRatios
      ? [
          ["coefficient", "odds ratio"],
          [intercept[0], null],
        ]
      : [["coefficient"], [intercept[0]]];
    const rowOf = (at: number) => (oddsRatios ? [coef.data[at], oddsRatios.data[at]] : [coef.data[at]]);
    return [table(`Coefficients${subject}, ${units}`, headings, first, rowOf), ...zeros];
  }
  const names = classes.map(String);
  const blocks = [
    table(`Coefficients of each class's score, ${units}`, names, [...intercept], (at) => [...columnOf(coef, at)]),
  ];
  if (oddsRatios && names.length <= MOST_CLASSES_WITH_ODDS) {
    // Odds are between two classes, so one is the base.
    const againstFirst = (at: number) =>
      [...columnOf(coef, at).subarray(1)].map((value) => Math.exp(value - coef.data[at]));
    blocks.push(table(`Odds ratios of each class against ${names[0]}`, names.slice(1), [], againstFirst));
  }
  return [...blocks, ...zeros];
}

/** For JSON, where every feature is listed. */
export function coefficientFacts(model: Fitted) {
  if (!isLinear(model)) return {};
  const { features, classes, coef, intercept, oddsRatios } = coefficients(model);
  const facts = {
    features,
    classes,
    coef: toRows(coef),
    intercept: [...intercept],
    oddsRatios: oddsRatios && toRows(oddsRatios),
  };
  return { coefficients: facts };
}

function strengthsOf({ scaled: { cols, data } }: Coefficients): Float64Array {
  const strengths = new Float64Array(cols);
  for (let at = 0; at < data.length; at++) strengths[at % cols] = Math.max(strengths[at % cols], Math.abs(data[at]));
  return strengths;
}
