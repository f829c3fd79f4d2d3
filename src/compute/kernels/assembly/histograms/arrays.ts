// What each of these holds is said where they are laid out, in gradient-boosting/fast/space.ts.
export let bins: usize;
export let bands: usize;
export let bandStarts: usize;
export let widths: usize;
export let table: usize;
export let order: usize;
export let lists: usize;
export let ranges: usize;
export let pairs: usize;
export let branches: usize;
export let gains: usize;
export let steps: usize;
/** By the branches of four rows, as bits: the bytes that put those of branch 0 first, and the others last in reverse. */
export let shuffles: usize;
