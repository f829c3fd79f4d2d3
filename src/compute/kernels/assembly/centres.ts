// Squared distances from a tile of rows to a set of centres in float32, as |x|² + |c|² - 2x·c.
export * from "./centres/arrays";
export { listSmall, lowerCosts, nearestTwo } from "./centres/choosing";
export { narrow, packCentre, pick, quantise } from "./centres/narrowing";
export { denseScores, sparseScores } from "./centres/scoring";
