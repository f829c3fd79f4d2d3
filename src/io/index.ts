export type { BasketForm, ReadBasketsOptions } from "./baskets/form.js";
export { toCsv, toCsvBatches } from "./csv-writer.js";
export type { Source } from "./files.js";
export type { GraphForm, ReadGraphOptions } from "./graphs/edges.js";
export type { Content } from "./input/bytes.js";
export type { LibsvmOptions, SparseData } from "./libsvm.js";
export { readModel, writeModel } from "./model-files.js";
export type {
  BatchOptions,
  DateOrder,
  DecimalMark,
  FileFormat,
  FileOptions,
  Hints,
  ReadTableOptions,
} from "./options.js";
export type { Dataset, ReadDatasetOptions, ReadLibsvmOptions, TextOptions } from "./parse.js";
export * from "./read.js";
export { replaceFile } from "./replace-file.js";
