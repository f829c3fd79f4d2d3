import { agglomerativeClustering } from "orebody";

const cutInThree = (name, options, rest) => ({
  learner: agglomerativeClustering({ nClusters: 3, ...options }),
  tiny: agglomerativeClustering({ nClusters: 1, ...options }),
  name,
  threaded: true,
  ...rest,
});

export default [
  cutInThree(undefined, {}),
  cutInThree("single", { linkage: "single" }),
  cutInThree("gower", { metric: "gower" }, { input: "mixed" }),
  { learner: agglomerativeClustering({ linkage: "complete", distanceThreshold: 6 }), name: "threshold" },
];
