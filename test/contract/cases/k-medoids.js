import { kMedoids } from "orebody";

export default [
  { learner: kMedoids({ nClusters: 3 }), tiny: kMedoids({ nClusters: 1 }), threaded: true },
  { learner: kMedoids({ nClusters: 3, sampleSize: 30 }), tiny: kMedoids({ nClusters: 1 }), name: "sampled" },
  {
    learner: kMedoids({ nClusters: 3, metric: "gower" }),
    tiny: kMedoids({ nClusters: 1, metric: "gower" }),
    name: "gower",
    input: "mixed",
  },
];
