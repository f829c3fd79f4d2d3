// The size of a browser bundle for each algorithm alone, and for everything.
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const NAMES = [
  "kMeans",
  "knn",
  "cart",
  "c45",
  "randomForest",
  "adaBoost",
  "gradientBoosting",
  "logisticRegression",
  "svm",
  "naiveBayes",
  "gaussianMixture",
  "dbscan",
  "agglomerativeClustering",
  "isolationForest",
  "pca",
  "apriori",
  "pageRank",
];

for (const exported of [...NAMES.map((name) => `{ ${name} }`), "{ loadModel }", "*"]) {
  const stdin = { contents: `export ${exported} from "orebody";`, resolveDir: import.meta.dirname };
  const [{ contents }] = (await build({ stdin, bundle: true, minify: true, format: "esm", write: false })).outputFiles;
  console.log(
    `${exported}: ${Math.round(contents.length / 1000)} kB, ${Math.round(gzipSync(contents).length / 1000)} kB gzipped`,
  );
}
