// What each of these holds is said where they are laid out, in io/formats/tokens.ts.
export let text: usize;
export let delimiter: usize;
export let powers: usize;
export let recent: usize;
export let cells: usize;
export let units: usize;
export let firsts: usize;
export let widths: usize;
export let lines: usize;
export let numbers: usize;
export let equals: usize;
export let outcome: usize;
