// Where things lie. trees/fast/split-workspace.ts gives their sizes.
export let allCases: usize;
export let allRows: usize;
export let nodeSums: usize;
export let slotOfClass: usize;
export let totals: usize;
export let logs: usize;
export let spareCases: usize;
export let spareRanks: usize;
export let bucketCounts: usize;
export let bucketSums: usize;
export let cuts: usize;
export let levelCounts: usize;
export let levelStarts: usize;
export let presentLevels: usize;
export let levelSums: usize;
