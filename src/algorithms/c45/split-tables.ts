/** The two tables behind the choice of a split: each column's branches, and the gains that follow from them. */
import { withoutNoise } from "../../data/figures.js";
import { columnAt, type Schema } from "../../data/schema.js";
import { rowsShown } from "../../data/trace.js";
import type { Figure, StepTable } from "../../data/working.js";
import { testText } from "../trees/conditions.js";
import { GAP } from "../trees/fast/ranker.js";
import type { Names } from "../trees/tree.js";
import { countsText, excerpt } from "../trees/working.js";
import type { Candidate, Choice, Rejection } from "./candidates.js";
import { branchFor, type Cases, type TrainingCases } from "./fast/sorted-cases.js";
import { entropyOf, type Question, TOLERANCE, testOf, totalOf } from "./node.js";

/** What was found for a column. */
export type Finding = Candidate | Rejection;

export function questionText(schema: Schema, question: Question): string {
  return question.cut ? testText(schema, testOf(question), 0) : columnAt(schema, question.column).name;
}

export function classesText({ classes }: Required<Names>, counts: readonly number[]): string {
  return countsText(
    classes,
    counts.map((count) => withoutNoise(count)),
  );
}

/** The rows with a missing value are listed apart, since gains are worked out without them. */
export function branchTable(
  names: Required<Names>,
  findings: readonly Finding[],
  { rows, weights }: Cases,
  training: TrainingCases,
): StepTable {
  const lines = findings.flatMap((finding) => {
    if (finding.gain === undefined) return [];
    const ranks = training.ranksOf(finding.column);
    const branches = new Map<number, number[]>();
    for (const [at, row] of rows.entries()) {
      const branch = branchFor(ranks[row], finding.cut);
      const counts = branches.get(branch) ?? new Array<number>(training.classCount).fill(0);
      counts[training.codes[row]] += weights[at];
      branches.set(branch, counts);
    }
    const place = (branch: number) => (branch === GAP ? Infinity : branch);
    const { name } = columnAt(names.schema, finding.column);
    return [...branches]
      .sort(([a], [b]) => place(a) - place(b))
      .map(([branch, counts]) => [
        branch === GAP ? `${name} is missing` : testText(names.schema, testOf(finding), branch),
        withoutNoise(totalOf(counts)),
        classesText(names, counts),
        branch === GAP ? null : entropyOf(counts),
      ]);
  });
  return { columns: ["branch", "rows", "classes", "entropy"], rows: lines };
}

/** A wide table shows the columns that gain most. */
export function gainTable(
  schema: Schema,
  findings: readonly Finding[],
  { best, neededGain }: Choice,
  { weight, byRatio }: { weight: number; byRatio: boolean },
): StepTable {
  const rank = (finding: Finding) => (finding === best ? Number.MAX_VALUE : (finding.gain ?? -Number.MAX_VALUE));
  const leading = findings.toSorted((a, b) => rank(b) - rank(a)).slice(0, rowsShown(findings.length));
  const hasMissing = leading.some(({ known = weight }) => known < weight - TOLERANCE);
  const hasPenalty = leading.some(({ penalty = 0 }) => penalty > 0);
  type Column = [heading: string, isShown: boolean, figure: (candidate: Candidate) => number | null];
  const all: Column[] = [
    ["known rows", hasMissing, ({ known }) => known],
    ["their entropy", hasMissing, ({ entropyBefore }) => entropyBefore],
    ["entropy after", true, ({ entropy }) => entropy],
    ["gain", true, ({ gain, penalty }) => gain + penalty],
    ["cuts", hasPenalty, ({ cut, cuts }) => (cut ? cuts : null)],
    ["cost of cut", hasPenalty, ({ cut, penalty }) => (cut ? penalty : null)],
    ["net gain", hasPenalty, ({ gain }) => gain],
    ["split information", byRatio, ({ splitInformation }) => splitInformation],
    ["gain ratio", byRatio, ({ gain, ratio }) => (gain < 0 ? null : ratio)],
  ];
  const shown = all.filter(([, isShown]) => isShown);
  const verdictOn = (finding: Finding) => {
    if ("reason" in finding) return `ruled out: ${finding.reason}`;
    const verdict = finding === best ? "chosen" : finding.gain < neededGain && "below average gain";
    return [verdict, byRatio && finding.hasManyValues && "too many values to be averaged"].filter(Boolean).join("; ");
  };
  const lineOf = (finding: Finding): Figure[] => {
    const figures = shown.map(([, , figure]) => (finding.gain === undefined ? null : figure(finding as Candidate)));
    return [
      questionText(schema, finding),
      ...figures.map((figure) => figure && withoutNoise(figure)),
      verdictOn(finding),
    ];
  };
  const lines = leading.sort((a, b) => a.column - b.column).map(lineOf);
  return excerpt(["split", ...shown.map(([heading]) => heading), ""], lines, findings.length);
}
