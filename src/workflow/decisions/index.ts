export { type Calibrated, type CalibratedOptions, calibrated } from "./calibrated.js";
export type { Confusion, Costs } from "./goals.js";
export { type IntervalOptions, type WithIntervals, withIntervals } from "./intervals.js";
export { type ThresholdOptions, type WithThreshold, withThreshold } from "./threshold.js";
