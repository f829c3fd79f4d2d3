export { dbscan } from "./dbscan.js";
export { kDistances, suggestEps } from "./eps.js";
export { DbscanModel, type PointType } from "./model.js";
export type { DbscanOptions } from "./options.js";
export { parts } from "./parts.js";
