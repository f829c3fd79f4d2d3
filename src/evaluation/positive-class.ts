/** Which class precision, recall and their kin are about. The wrong one gives a fine score for a useless model. */
import { TRUTH_SPELLINGS } from "../data/cells.js";
import { plainSpelling } from "../data/encode-cell.js";
import { OptionError, quote, quoteList } from "../data/errors.js";
import type { EncodedLabels, Label } from "../data/labels.js";
import { say, setting } from "../data/message.js";

export interface PositiveClass<L extends Label = Label> {
  readonly label: L;
  readonly reason: "given" | "convention" | "rarer";
}

/** The negative class, then the positive one. */
const CONVENTIONS = [
  // Of a machine's states, "off" may well be the one to detect.
  ...TRUTH_SPELLINGS.filter(([no]) => no !== "off"),
  ["-1", "1"],
  ["negative", "positive"],
  ["neg", "pos"],
  ["-", "+"],
];

/** Nearer to a half than this, another sample of the same data could well have the other class rarer. */
const MAX_RARER_SHARE = 0.4;

/**
 * Picks the class that precision and recall are about. `counts` are the rows in each of `classes`. Undefined where
 * nothing decides.
 */
export function choosePositive<L extends Label>(
  classes: readonly L[],
  counts: ArrayLike<number>,
  posLabel?: Label,
): PositiveClass<L> | undefined {
  if (posLabel !== undefined) return { label: classNamed(classes, posLabel), reason: "given" };
  if (classes.length > 2) return undefined;
  const spellings = classes.map(plainSpelling);
  for (const [negative, positive] of CONVENTIONS) {
    const at = spellings.indexOf(positive);
    if (at >= 0 && (classes.length === 1 || spellings[1 - at] === negative)) {
      return { label: classes[at], reason: "convention" };
    }
  }
  const rarer = counts[0] < counts[1] ? 0 : 1;
  const share = counts[rarer] / (counts[0] + counts[1]);
  return share > 0 && share < MAX_RARER_SHARE ? { label: classes[rarer], reason: "rarer" } : undefined;
}

/** The positive class of these rows, for a score that cannot do without. `instead` is the remedy for many classes. */
export function requirePositive(score: string, labels: EncodedLabels, instead = "score them all"): Label {
  const { classes } = labels;
  const chosen = choosePositive(classes, classCounts(labels));
  if (chosen) return chosen.label;
  if (classes.length === 1) return loneOrOpposite(classes[0]);
  const problem =
    classes.length > 2
      ? say`is for two classes, but the labels are ${quoteList(classes)}. Name one with ${setting("posLabel")}, or ${instead}`
      : say`is about one class, and it is not clear which of ${quoteList(classes)}. Name it with ${setting("posLabel")}`;
  throw new OptionError(say`${score} ${problem}.`, "posLabel");
}

export function classCounts({ classes, codes }: EncodedLabels): Int32Array {
  const counts = new Int32Array(classes.length);
  for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  return counts;
}

/** Rows that are all 0, -1, false or "no" hold none of the positive class. */
export function loneOrOpposite(label: Label): Label {
  const opposite = CONVENTIONS.find(([negative]) => negative === plainSpelling(label))?.[1];
  if (opposite === undefined) return label;
  return typeof label === "string" ? opposite : typeof label === "number" ? 1 : true;
}

function classNamed<L extends Label>(classes: readonly L[], name: Label): L {
  const exact = classes.find((label) => label === name);
  if (exact !== undefined) return exact;
  const alike = classes.filter((label) => plainSpelling(label) === plainSpelling(name));
  if (alike.length === 1) return alike[0];
  const problem = alike.length > 1 ? `could be any of ${quoteList(alike)}` : "no row has that label";
  const message = say`${setting("posLabel")} is ${quote(name)}, but ${problem}. The classes are ${quoteList(classes)}.`;
  throw new OptionError(message, "posLabel");
}
