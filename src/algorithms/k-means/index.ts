export {
  type SilhouetteOptions,
  type SilhouetteScoreOptions,
  silhouetteSamples,
  silhouetteScore,
} from "../../evaluation/silhouette.js";
export { kMeans } from "./k-means.js";
export { MiniBatchKMeansModel, type MiniBatchKMeansOptions, miniBatchKMeans } from "./mini-batch.js";
export { KMeansModel } from "./model.js";
export type { KMeansOptions } from "./options.js";
export { parts } from "./parts.js";
export { type KMeansScan, type ScanOptions, type ScanResult, scanKMeans } from "./scan.js";
