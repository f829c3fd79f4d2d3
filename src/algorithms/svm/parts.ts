import type { Parts } from "../../compute/parts.js";
import { svmFormats } from "./formats.js";
import { linearSvm } from "./linear/linear-svm.js";
import { linearTask } from "./linear/training.js";
import { scoringTask } from "./scorer.js";
import { trainingTask } from "./solver/training.js";
import { svm } from "./svm.js";
import { svmRegressor } from "./svm-regressor.js";

export const parts: Parts = {
  learners: { svm, svmRegressor, linearSvm },
  get formats() {
    return svmFormats();
  },
  tasks: [trainingTask, scoringTask, linearTask],
};
