// Delimited text: first where its cells are, and then what a column holds.
export * from "./tokens/arrays";
export { findEquals, readNumbers } from "./tokens/columns";
export { countUnits, split } from "./tokens/rows";
