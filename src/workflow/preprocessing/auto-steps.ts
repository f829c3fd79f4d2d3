/** The steps that stand between some rows and a learner with given traits. */
import { textsOf } from "../../compute/words.js";
import { dropUnusedLevels, type Frame } from "../../data/frame.js";
import type { Learner, Traits } from "../../data/learner.js";
import { columnOf } from "../../data/matrix.js";
import { type ColumnKey, columnPositions, retype } from "../../data/reshape.js";
import { type ColumnSchema, columnAt, columnsOf } from "../../data/schema.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import { countVectorizer, tfidfVectorizer } from "../text/vectorizers.js";
import { selectColumns } from "./column-selection.js";
import { type ColumnGroup, columnTransformer } from "./column-transformer.js";
import { dateColumnsOf, dateParts, withParts } from "./date-parts.js";
import { kBinsDiscretizer } from "./discretizer.js";
import { type Target, tellingParts, tellingWords } from "./evidence.js";
import { oneHotEncoder } from "./one-hot-encoder.js";
import { pipeline } from "./pipeline.js";
import { maxAbsScaler, standardScaler } from "./scalers.js";
import { simpleImputer } from "./simple-imputer.js";
import { isEmpty } from "./step.js";
import { targetEncoder } from "./target-encoder.js";

/** More one-hot columns would make the table thousands wide for a postcode. */
const MAX_CATEGORIES = 100;
/** The words kept for a learner that needs dense rows. */
const MAX_DENSE_WORDS = 500;
/** A text with this many telling words is about the target, so its rarer words are worth having too. */
const RICH_TEXT_WORDS = 20;

/** With a target, the steps may learn from it: fit them with `fitSteps`. */
export function stepsFor(
  X: Frame | SparseMatrix,
  traits: Traits,
  text: readonly ColumnKey[],
  target?: Target,
  addsDateParts = true,
): Learner[] {
  if (isSparse(X)) {
    // Centring would fill in the zeros, and values within ±1, such as TF-IDF, are scaled already.
    return traits.needsScaling && X.values.some((value) => Math.abs(value) > 1) ? [maxAbsScaler()] : [];
  }
  const all = columnsOf((target ? dropUnusedLevels(X) : X).schema);
  const listed = columnPositions(X.schema, text).map((at) => all[at].name);
  // Nothing can be learnt from an empty column, and its type is only a guess, which later values might not fit.
  const empty = target && X.schema.named ? all.filter((_, at) => isEmpty(X, at)) : [];
  const filled = empty.length < all.length ? all.filter((column) => !empty.includes(column)) : all;
  const plain = filled.filter(({ name, type }) => type !== "text" && !listed.includes(name));
  const texts = chooseTexts(X, listed, plain.length > 0, target);
  const keep = namesOf([...plain, ...texts]);
  const asItIs = keep.length === all.length && all.every(({ name, type }) => type === "text" || !listed.includes(name));
  const selection = asItIs ? [] : [selectColumns({ keep, text: namesOf(texts) })];
  const dates = target && addsDateParts ? chooseDateParts(X, plain, target) : [];
  const first = [...selection, ...dates.map(({ name, parts }) => dateParts({ columns: [name], parts }))];
  const newParts = dates.flatMap(({ name, parts }) => parts.map((part) => ({ name, part })));
  const columns = withParts(plain, newParts);
  const readsTexts = traits.text && !texts.some(({ isThin }) => isThin);
  if (texts.length === 0 || readsTexts) return [...first, ...plainSteps(columns, traits, target)];
  return [...first, withWords(columns, texts, traits, target)];
}

interface TextColumn {
  readonly name: string;
  /** Its telling words, where they were picked out. */
  readonly words?: string[];
  /** Its other words are only noise. */
  readonly isThin?: boolean;
}

/**
 * Beside other columns, names and addresses would only add noise, so a text that is not listed stays if some of its
 * words are telling. Without a target there is no way to tell.
 */
function chooseTexts(X: Frame, listed: readonly string[], hasOthers: boolean, target?: Target): TextColumn[] {
  const source = retype(X, "text", ({ name }) => listed.includes(name));
  const texts = columnsOf(source.schema).flatMap(({ name, type }, at) =>
    type === "text" && (target || listed.includes(name) || (!hasOthers && listed.length === 0)) ? [{ name, at }] : [],
  );
  if (!hasOthers && texts.length === 1) return texts;
  const judged = texts.map(({ name, at }) => ({ name, ...tellingWords(textsOf(source, at), target) }));
  const isNeeded = !hasOthers && judged.every(({ telling }) => telling.length === 0);
  const kept = judged.flatMap(({ name, telling, hasWords }): TextColumn[] => {
    if (telling.length >= RICH_TEXT_WORDS) return [{ name, words: telling }];
    if (telling.length > 0 && target && !listed.includes(name)) return [{ name, words: telling, isThin: true }];
    return hasWords && (isNeeded || telling.length > 0 || listed.includes(name)) ? [{ name }] : [];
  });
  return kept.length > 0 || hasOthers ? kept : texts;
}

/** Whether a whole vocabulary would be read, and not just a few telling words beside the other columns. */
export function readsManyWords(X: Frame, target: Target): boolean {
  const hasOthers = columnsOf(X.schema).some(({ type }) => type !== "text");
  return chooseTexts(X, [], hasOthers, target).some(({ isThin }) => !isThin);
}

function chooseDateParts(X: Frame, plain: readonly ColumnSchema[], target: Target) {
  return dateColumnsOf(X.schema)
    .map((at) => ({ name: columnAt(X.schema, at).name, parts: tellingParts(columnOf(X, at), target) }))
    .filter(({ name, parts }) => parts.length > 0 && namesOf(plain).includes(name));
}

function plainSteps(columns: readonly ColumnSchema[], traits: Traits, target?: Target): Learner[] {
  const encodesTarget = target && !traits.categories && !traits.needsCounts;
  const many = encodesTarget ? columns.filter(({ levels = [] }) => levels.length > MAX_CATEGORIES) : [];
  const isQuantity = target?.task === "regression";
  const step = targetEncoder({ targetType: isQuantity ? "continuous" : "multiclass" });
  const byTarget = many.length > 0 ? [columnTransformer([{ columns: namesOf(many), step }])] : [];
  const hasNumbers = columns.some(({ levels }) => !levels) || (isQuantity && many.length > 0);
  const scaling = traits.needsScaling && hasNumbers ? [standardScaler()] : [];
  // Class shares lie between 0 and 1, as one-hot columns do. Scaling would make those of noise count as much as any.
  const steps: Learner[] = isQuantity ? [...byTarget, ...scaling] : [...scaling, ...byTarget];
  const encodes = !traits.categories && columns.some((column) => column.levels && !many.includes(column));
  // Later rows may have gaps even if these do not. After scaling, 0 is the mean. The encoder deals with gaps in
  // categories, and comes last since it makes the table several times wider.
  const strategy = traits.needsScaling ? "constant" : "mean";
  if (!traits.gaps) steps.push(simpleImputer({ strategy, fillCategories: !encodes }));
  if (encodes) steps.push(oneHotEncoder({ maxCategories: MAX_CATEGORIES }));
  return steps;
}

function withWords(plain: readonly ColumnSchema[], texts: readonly TextColumn[], traits: Traits, target?: Target) {
  const vectorizer = traits.needsCounts ? countVectorizer : tfidfVectorizer;
  // A TF-IDF row has length 1, as one scaled column has. In a distance, the texts count as much as the rest together.
  const weight = Math.sqrt(plain.length / texts.length);
  const groups = texts.flatMap(({ name, words, isThin }): ColumnGroup[] => {
    if (traits.text) return isThin ? [{ columns: [name], step: wordsAsCategories(words) }] : [];
    const vocabulary = isThin || !traits.sparse ? words : undefined;
    const step = vectorizer({
      ...(vocabulary && { vocabulary }),
      ...(!traits.sparse && { maxFeatures: MAX_DENSE_WORDS }),
    });
    return [{ columns: [name], step, ...(traits.needsScaling && !isThin && weight > 1 && { weight }) }];
  });
  const steps = plainSteps(plain, traits.sparse ? { ...traits, categories: false, gaps: false } : traits, target);
  const lastStep = steps.pop();
  if (lastStep && plain.length > 0) groups.push({ columns: namesOf(plain), step: pipeline(...steps, lastStep) });
  return columnTransformer(groups, { dense: !traits.sparse });
}

/** Naive Bayes would take a 0/1 number for a bell curve, and be far too sure of it. */
function wordsAsCategories(vocabulary?: string[]): Learner {
  const presence = columnTransformer([{ columns: [0], step: countVectorizer({ vocabulary, binary: true }) }], {
    dense: true,
  });
  return pipeline(presence, kBinsDiscretizer({ nBins: 2, strategy: "uniform" }));
}

function namesOf(columns: readonly { name: string }[]): string[] {
  return columns.map(({ name }) => name);
}
