// What each of these holds is said in neighbours/screen.ts.
export let source: usize;
export let order: usize;
export let slots: usize;
export let reaches: usize;
export let admitted: usize;
export let grid: usize;
export let panels: usize;
export let hits: usize;
export let scores: usize;
export let seekers: usize;
