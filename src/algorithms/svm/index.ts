import type { Task } from "../../compute/threads/team.js";
import { dualTask } from "./fast/dual-jobs.js";
import { linearTask } from "./fast/linear-jobs.js";
import { scoringTask } from "./fast/scorer.js";

export { formats } from "./format.js";
export type { SvmKernel, SvmKernelFunction } from "./kernels.js";
export type { LinearSvmModel } from "./linear-model.js";
export { linearSvm } from "./linear-svm.js";
export type { SvmModel, SvmRegressorModel } from "./model.js";
export type { LinearSvmOptions, SvmOptions, SvmRegressorOptions } from "./options.js";
export { svm } from "./svm.js";
export { type SvmRegressorLearner, svmRegressor } from "./svm-regressor.js";

export const tasks: Task[] = [dualTask, scoringTask, linearTask];
