/** Clusters set against classes that the clusterer never saw. */
import { DataError } from "../data/errors.js";
import { encodeLabels, isMissing, type Label, type Labels } from "../data/labels.js";
import { indices } from "../data/vector.js";
import { adjustedRandScore } from "./adjusted-rand.js";
import { normalizedMutualInfoScore, purityScore } from "./information.js";
import { checkPaired } from "./score-input.js";
import { takeValues } from "./train-test-split.js";

export interface ClassesToClusters {
  /** Those that have a class. The others are left out. */
  readonly rows: number;
  readonly classes: readonly Label[];
  /** Noise counts as one cluster. */
  readonly clusters: readonly Label[];
  /** A list for each class, of its rows in each cluster. Absent if that would be over a million counts. */
  readonly counts?: readonly number[][];
  readonly purity: number;
  readonly nmi: number;
  readonly adjustedRand: number;
}

const MAX_CELLS = 1e6;

/** Counts the rows of each known class in each cluster. */
export function classesToClusters(labelsTrue: Labels, labelsPred: Labels): ClassesToClusters {
  checkPaired(labelsTrue.length, labelsPred.length);
  const known = indices(labelsTrue.length).filter((row) => !isMissing(labelsTrue[row]));
  if (known.length === 0) throw new DataError("No row has a class to compare its cluster with.");
  const [truth, found] = [labelsTrue, labelsPred].map((labels) => takeValues(labels, known));
  const [down, across] = [encodeLabels(truth), encodeLabels(found)];
  const fits = down.classes.length * across.classes.length <= MAX_CELLS;
  const counts = fits ? down.classes.map(() => across.classes.map(() => 0)) : undefined;
  if (counts) for (let row = 0; row < known.length; row++) counts[down.codes[row]][across.codes[row]]++;
  return {
    rows: known.length,
    classes: down.classes,
    clusters: across.classes,
    counts,
    purity: purityScore(down.codes, across.codes),
    nmi: normalizedMutualInfoScore(down.codes, across.codes),
    adjustedRand: adjustedRandScore(down.codes, across.codes),
  };
}
