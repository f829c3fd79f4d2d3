// Gradient histograms. A pair is a gradient and a hessian, both whole numbers, and the hessian's low bits count rows.
// See gradient-boosting/fast/pairs.ts for that, and fast/space.ts for the arrays.
export * from "./histograms/arrays";
export { partition, takeSteps } from "./histograms/node-rows";
export { addTo, putPowers, round, weigh } from "./histograms/pairs";
export { prepare } from "./histograms/shape";
export { interleave, survey, tally } from "./histograms/tallies";
export { figures, placeOfBest } from "./shared/best-cut";
