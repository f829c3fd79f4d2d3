// A line for each algorithm's folder. Its learners, `formats` and `tasks` then reach the command, saving and threads.
export * as adaboost from "./adaboost/index.js";
export * as c45 from "./c45/index.js";
export * as cart from "./cart/index.js";
export * as dbscan from "./dbscan/index.js";
export * as em from "./em/index.js";
export * as hierarchical from "./hierarchical/index.js";
export * as itemsets from "./itemsets/index.js";
export * as kMeans from "./k-means/index.js";
export * as kMedoids from "./k-medoids/index.js";
export * as knn from "./knn/index.js";
export * as naiveBayes from "./naive-bayes/index.js";
export * as pagerank from "./pagerank/index.js";
export * as pca from "./pca/index.js";
export * as randomForest from "./random-forest/index.js";
export * as svm from "./svm/index.js";
