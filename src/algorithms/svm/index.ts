export type { SvmKernel, SvmKernelFunction } from "./kernel/kernels.js";
export { linearSvm } from "./linear/linear-svm.js";
export type { LinearSvmModel } from "./linear/model.js";
export type { LinearSvmOptions, SvmOptions, SvmRegressorOptions } from "./options.js";
export { parts } from "./parts.js";
export { type SvmModel, svm } from "./svm.js";
export { type SvmRegressorLearner, type SvmRegressorModel, svmRegressor } from "./svm-regressor.js";
