export { IncrementalPcaModel, incrementalPca } from "./incremental.js";
export { PcaModel } from "./model.js";
export type { IncrementalPcaOptions, PcaOptions } from "./options.js";
export { parts } from "./parts.js";
export { pca } from "./pca.js";
