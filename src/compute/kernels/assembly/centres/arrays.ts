// What each of these holds is said where they are laid out, in compute/centres/tile-space.ts.
export let source: usize;
export let origin: usize;
export let tile: usize;
export let ends: usize;
export let panel: usize;
export let centres: usize;
export let norms: usize;
export let rowNorms: usize;
export let scores: usize;
export let list: usize;
export let labels: usize;
export let uppers: usize;
export let margins: usize;
export let weights: usize;
export let costs: usize;
export let lowered: usize;
