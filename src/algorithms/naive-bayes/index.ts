export { bernoulliNB, categoricalNB, gaussianNB, multinomialNB, naiveBayes } from "./learners.js";
export type { NaiveBayes } from "./naive-bayes.js";
export { parts } from "./parts.js";
