// The search for a binary tree's splits. trees/fast/split-finder.ts drives it, and splits/node.ts is where to start.
export * from "./splits/arrays";
export { accept, begin, useCriterion, useLimits } from "./splits/best-split";
export { addRow, useClasses } from "./splits/cases";
export { tally } from "./splits/levels";
export { consider, freeRanks, isConstant, loadNode, note, partition, settle } from "./splits/node";
export { useRanks } from "./splits/ranks";
export { endSubsets, nextSubset, offerSubset, orderLevels } from "./splits/subset-search";
