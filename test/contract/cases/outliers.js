import { autoPipeline, isolationForest, localOutlierFactor } from "orebody";

const refuses = { oneRow: /at least 2 rows/ };

export default [
  { learner: isolationForest({ nEstimators: 30 }), threaded: true },
  {
    learner: isolationForest({ nEstimators: 30, contamination: 0.1, maxFeatures: 3, maxSamples: 0.5, bootstrap: true }),
    name: "mixed",
    input: "mixed",
    threaded: true,
  },
  { learner: localOutlierFactor(), threaded: true, refuses },
  { learner: localOutlierFactor({ nNeighbors: 2, contamination: 0.1 }), name: "copies", input: "counts", refuses },
  { learner: localOutlierFactor({ metric: "gower" }), name: "gower", input: "mixed", threaded: true, refuses },
  { learner: autoPipeline(localOutlierFactor()), name: "detector", input: "mixed", refuses },
];
