// Squared distances from rows to centres in low precision, as |x|² + |c|² - 2x·c, and the bounds that they give.
export * from "./centres/arrays";
export { listDue, listMovers, nearestTwo } from "./centres/bounds";
export { listSmall, lowerCosts } from "./centres/costs";
export { listRange } from "./centres/lanes";
export { packCentres, quantise } from "./centres/narrowing";
export { keepBounds, keepContested, rivalCount, scoreRivals, unpackCentres } from "./centres/rivals";
export { denseScores, sparseScores } from "./centres/scoring";
export { moveRows } from "./centres/tally";
