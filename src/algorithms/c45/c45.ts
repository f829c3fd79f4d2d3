/**
 * C4.5: split on the column with the best gain ratio, and do the same in each branch.
 *
 *   gain  = (known share of the rows) · (entropy before - mean entropy of the branches)
 *   ratio = gain / entropy of the branch sizes
 *
 * Gain alone favours columns with many values, and the ratio alone favours lopsided splits, so a split must have at
 * least average gain to compete on ratio. A row with a gap goes down every branch as a fraction of itself. The grown
 * tree is collapsed and pruned (pruning.ts), and is then the one that Weka's J48 gives, unless a column of many
 * categories was left out as noise (chance-columns.ts).
 *
 * It costs about rows · columns · depth. Like any single tree it is unstable, and it cannot see an interaction that
 * no one column hints at. Quinlan, "C4.5: Programs for Machine Learning" (1993).
 */
import type { Candidate, SplitSearch } from "./candidates.js";
import { errorsAsLeaf, leafFor, type Node, TOLERANCE } from "./node.js";
import type { SortedCases, TrainingCases } from "./sorted-cases.js";
import type { Working } from "./working.js";

/** A gain this little below the average still competes. */
const AVERAGE_GAIN_SLACK = 1e-3;

export interface GrowthRules {
  readonly criterion: "gain_ratio" | "gain";
  readonly minSamplesLeaf: number;
}

export interface Choice {
  readonly best?: Candidate;
  readonly averageGain: number;
}

/** A leaf that may yet be split, with its rows. */
export interface Bud {
  readonly node: Node;
  readonly cases: SortedCases;
}

export interface Helpers {
  readonly working?: Working;
  /** Takes a bud away, for another thread to grow, if it returns true. */
  readonly putOff?: (bud: Bud) => boolean;
}

export function grow(
  root: Bud,
  training: TrainingCases,
  search: SplitSearch,
  rules: GrowthRules,
  { working, putOff }: Helpers = {},
): Node {
  const pending = [root];
  for (let bud = pending.pop(); bud; bud = pending.pop()) {
    const { node, cases } = bud;
    const isSettled = errorsAsLeaf(node.counts) < TOLERANCE || node.weight < 2 * rules.minSamplesLeaf - TOLERANCE;
    if (!isSettled && putOff?.(bud)) continue;
    const candidates = isSettled ? [] : search.candidates(cases, node.counts);
    const choice = choose(candidates, rules);
    if (choice.best) {
      const { column, cut } = choice.best;
      const buds = training.divideSorted(cases, { column, cut }).map((branch) => budFor(training, branch, node));
      node.split = { column, cut, children: buds.map((child) => child.node) };
      for (const child of buds.reverse()) pending.push(child);
    }
    working?.settled(node, candidates, choice);
  }
  return root.node;
}

export function budFor(training: TrainingCases, cases: SortedCases, parent?: Node): Bud {
  return { node: leafFor(training.classWeights(cases), parent), cases };
}

/** The first best wins a tie. */
function choose(candidates: readonly Candidate[], { criterion }: GrowthRules): Choice {
  const averaged = candidates.filter(({ hasManyValues }) => !hasManyValues);
  const averageGain = averaged.reduce((sum, { gain }) => sum + gain, 0) / averaged.length;
  let best: Candidate | undefined;
  let bestMerit = 0;
  for (const candidate of candidates) {
    const competes = criterion === "gain" || candidate.gain >= averageGain - AVERAGE_GAIN_SLACK;
    const merit = criterion === "gain" ? candidate.gain : candidate.ratio;
    if (competes && merit > bestMerit + TOLERANCE) [best, bestMerit] = [candidate, merit];
  }
  return { best, averageGain };
}
