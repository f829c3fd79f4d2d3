// Where things lie. trees/fast/split-workspace.ts gives their sizes.
export const allCases: usize = 0;
export const allRows: usize = 0;
export const nodeSums: usize = 0;
export const slotOfClass: usize = 0;
export const totals: usize = 0;
export const logs: usize = 0;
export const spareCases: usize = 0;
export const spareRanks: usize = 0;
export const bucketCounts: usize = 0;
export const bucketSums: usize = 0;
export const cuts: usize = 0;
export const levelCounts: usize = 0;
export const levelStarts: usize = 0;
export const presentLevels: usize = 0;
export const levelSums: usize = 0;
