/** C4.5 on several threads: the caller splits the large nodes, and the subtrees below them are grown side by side. */
import { COST } from "../../../compute/threads/costs.js";
import { type Task, withTeam } from "../../../compute/threads/team.js";
import type { Frame } from "../../../data/frame.js";
import type { Trace } from "../../../data/trace.js";
import { growTogether } from "../../trees/fast/grow-together.js";
import { rankColumns } from "../../trees/fast/ranked-columns.js";
import { CandidateSearch } from "../candidates.js";
import { errorsAsLeaf, type Node, nodesUnder } from "../node.js";
import type { Settings } from "../options.js";
import type { Working } from "../working.js";
import { type OpenNode, type RankedCases, type SortedCases, TrainingCases } from "./sorted-cases.js";

const SUBTREES_PER_THREAD = 2;
/** A subtree with a smaller share of the rows is not worth sending. */
const MIN_SHARE_TO_SEND = 1 / 500;
/** Pruning takes the rest. */
const GROWING_SHARE_OF_TIME = 0.7;

/** The loop in c45.ts. */
type Grow = (root: OpenNode, search: CandidateSearch, working?: Working, steps?: number) => OpenNode[];

type Input = { readonly set: RankedCases; readonly settings: Settings; readonly subtrees: readonly SortedCases[] };

export const growingTask = (grow: Grow): Task<Input, Node[]> => ({
  name: "c45/grow",
  start({ set, settings, subtrees }) {
    const search = new CandidateSearch(new TrainingCases(set), settings);
    return (chunk) => {
      const root = search.training.open(subtrees[chunk]);
      grow(root, search);
      // Listed after its children, a node is cloned without recursion, however deep the subtree is.
      return nodesUnder(root.node).reverse();
    };
  },
});

/** Runs `body` with the rows ranked, and with what grows a whole tree on as many threads as it deserves. */
export function withCases<Result>(
  X: Frame,
  labelled: Omit<RankedCases, "ranked">,
  { grow, settings, working, trace }: { grow: Grow; settings: Settings; working?: Working; trace: Trace },
  body: (training: TrainingCases, growFrom: (root: OpenNode) => void) => Result,
): Result {
  return withTeam(working ? 0 : X.data.length * COST.c45Cell, (team) => {
    const set = { ...labelled, ranked: rankColumns(X, team) };
    const search = new CandidateSearch(new TrainingCases(set), settings);
    const rowsOf = ({ cases }: OpenNode) => cases.rows.length;
    const isSent = (open: OpenNode) => rowsOf(open) >= MIN_SHARE_TO_SEND * X.rows && errorsAsLeaf(open.node.counts) > 0;
    const splitEach = (nodes: OpenNode[]) => nodes.flatMap((open) => grow(open, search, undefined, 1));
    const growEach = (nodes: OpenNode[]) => {
      for (const open of nodes) if (!isSent(open)) grow(open, search);
      const sent = nodes.filter(isSent);
      const run = team.prepare(growingTask(grow), { set, settings, subtrees: sent.map(({ cases }) => cases) });
      for (const [at, listed] of run(sent.length).entries()) sent[at].node.split = listed.at(-1)?.split;
    };
    const subtreeShare = 1 / (SUBTREES_PER_THREAD * team.threads);
    return body(search.training, (root) => {
      if (team.threads === 1) grow(root, search, working);
      else growTogether(root, { rowsOf, subtreeShare, splitEach, growEach });
      trace.progress(GROWING_SHARE_OF_TIME);
    });
  });
}
