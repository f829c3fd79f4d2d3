/** CART's working around its nodes, which are in node-steps.ts: the formula, and the pruning. */
import { counted } from "../../data/figures.js";
import type { Fitted } from "../../data/learner.js";
import { rowsShown } from "../../data/trace.js";
import type { Step } from "../../data/working.js";
import { testText } from "../trees/conditions.js";
import type { Targets } from "../trees/growth.js";
import { leafCount, type Names, type Test, type Tree, testAt } from "../trees/tree.js";
import { excerpt } from "../trees/working.js";
import type { AlphaSearch } from "./choose-alpha.js";
import { pruningPath, weakestLinks } from "./pruning.js";

export function formulaStep({ impurity }: Targets, model: () => Fitted): Step {
  const title = "Gain = the node's impurity − the mean impurity of its two branches, weighted by rows";
  const facts = { impurity: typeof impurity === "function" ? "user's function" : impurity };
  return { kind: "formula", title, facts, snapshot: { model } };
}

export function searchStep({ alphas, nLeaves, errors, best }: AlphaSearch): Step {
  const stride = Math.ceil(alphas.length / rowsShown(alphas.length));
  const isShown = (at: number) => at === best || at === 0 || (alphas.length - 1 - at) % stride === 0;
  const rows = [...alphas.keys()].filter(isShown).map((at) => [alphas[at], nLeaves[at], errors[at]]);
  return {
    kind: "validate",
    title: `Cross-validation favours ${leavesText(nLeaves[best])}`,
    facts: { alpha: alphas[best], error: errors[best] },
    table: { ...excerpt(["alpha", "leaves", "held-out error"], rows, alphas.length), hasFactors: true },
  };
}

/** A long path is shown around the place where pruning stops. */
export function pruningStep({ schema }: Names, full: Tree, tree: Tree, alpha: number, model: () => Fitted): Step {
  const leaves = leavesText(leafCount(tree));
  if (alpha === 0) return { kind: "tree", title: `The tree has ${leaves}`, snapshot: { model } };
  const links = weakestLinks(full);
  const { ccpAlphas, nLeaves, impurities } = pruningPath(full);
  const stop = ccpAlphas.findLastIndex((cutFrom) => cutFrom <= alpha);
  const shown = rowsShown(ccpAlphas.length);
  const isShown = (at: number) => shown === ccpAlphas.length || Math.abs(at - stop) <= shown / 2;
  const rows = [...ccpAlphas.keys()].filter(isShown).map((at) => {
    if (at === 0) return ["(the tree as grown)", nLeaves[at], impurities[at], null, null, ""];
    const link = testText(schema, testAt(full, links[at - 1].node) as Test, 0);
    return [link, nLeaves[at], impurities[at], links[at - 1].gain, ccpAlphas[at], at <= stop ? "cut" : "kept"];
  });
  const columns = ["weakest link", "leaves without it", "impurity without it", "rise", "rise per leaf", "decision"];
  return {
    kind: "prune",
    title: `Pruning keeps ${leaves} of ${leafCount(full)}: a link is cut if the impurity rises by at most alpha per leaf`,
    facts: { alpha },
    table: { ...excerpt(columns, rows, ccpAlphas.length), hasFactors: true },
    snapshot: { model },
  };
}

function leavesText(count: number): string {
  return counted(count, "leaf", "leaves");
}
