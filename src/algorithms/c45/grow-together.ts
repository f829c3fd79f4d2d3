/**
 * One tree on several threads. The caller splits the large nodes, and the subtrees below them are grown side by side.
 * A node's split depends on its rows alone, so the tree is the one that a single thread grows.
 */
import type { Task, Team } from "../../compute/threads/team.js";
import { type Bud, budFor, type GrowthRules, grow } from "./c45.js";
import { SplitSearch } from "./candidates.js";
import { leafFor, type Node, nodesUnder, type Question } from "./node.js";
import { type SortedCases, TrainingCases, type TrainingSet } from "./sorted-cases.js";

/** So that no thread is left long with the last one. */
const SUBTREES_PER_THREAD = 2;
/** A subtree with a smaller share of the rows is not worth sending. */
const MIN_SHARE_TO_SEND = 1 / 500;

interface Plan {
  readonly set: TrainingSet;
  readonly rules: GrowthRules;
  readonly subtrees: readonly SortedCases[];
}

/** A subtree crosses threads as a list of these, level by level, since it may be too deep to be cloned as it is. */
interface ListedNode {
  readonly counts: readonly number[];
  readonly split?: Question & { readonly branches: number };
}

export const growingTask: Task<Plan, ListedNode[]> = {
  name: "c45/grow",
  start({ set, rules, subtrees }) {
    const training = new TrainingCases(set);
    const search = new SplitSearch(training, rules);
    return (chunk) => {
      const bud = budFor(training, subtrees[chunk]);
      return nodesUnder(grow(bud, training, search, rules)).map(({ counts, split }) => ({
        counts,
        split: split && { column: split.column, cut: split.cut, branches: split.children.length },
      }));
    };
  },
};

export function growTogether(
  team: Team,
  set: TrainingSet,
  training: TrainingCases,
  top: Bud,
  rules: GrowthRules,
): Node {
  const later: Bud[] = [];
  const putOff = (bud: Bud) => {
    const share = bud.cases.rows.length / set.ranked.rows;
    const isSent = share >= MIN_SHARE_TO_SEND && share <= 1 / (SUBTREES_PER_THREAD * team.threads);
    if (isSent) later.push(bud);
    return isSent;
  };
  const root = grow(top, training, new SplitSearch(training, rules), rules, { putOff });
  later.sort((a, b) => b.cases.rows.length - a.cases.rows.length);
  const subtrees = later.map(({ cases }) => cases);
  const grown = team.prepare(growingTask, { set, rules, subtrees })(later.length);
  for (const [at, { node }] of later.entries()) graft(node, grown[at]);
  return root;
}

function graft(stock: Node, listed: readonly ListedNode[]): void {
  const nodes = [stock];
  for (const [at, { split }] of listed.entries()) {
    if (!split) continue;
    const below = listed.slice(nodes.length, nodes.length + split.branches);
    const children = below.map(({ counts }) => leafFor(counts, nodes[at]));
    nodes[at].split = { column: split.column, cut: split.cut, children };
    for (const child of children) nodes.push(child);
  }
}
