import { kMedoids } from "orebody";
import { blobs } from "../support/data.js";
import { python } from "../support/peers.js";

/** Each side makes one start, and they may stop at different medoids. */
const COST_MARGIN = 1.01;

const fitting = (name, rows, cols, k, metric = "euclidean") => ({
  name: `k-medoids/${name}`,
  input: `${rows.toLocaleString("en")} x ${cols}, k = ${k}, ${metric}, one random start`,
  data: (size) => ({ X: blobs(size.of({ rows, cols, centres: k, spread: 3 })).X, k, metric }),
  ours: ({ X }) => ({
    run: () => kMedoids({ nClusters: k, metric, init: "random", nInit: 1 }).fit(X),
    answer: ({ inertia }) => inertia,
  }),
  peer: python("kmedoids", "k_medoids_peer.faster_pam", "OREBODY_KMEDOIDS"),
  agree: (ours, theirs) => ours <= COST_MARGIN * theirs,
});

export default [
  fitting("table", 4000, 10, 10),
  fitting("many-clusters", 4000, 10, 100),
  fitting("many-columns", 3000, 100, 10, "manhattan"),
  fitting("sampled", 12_000, 10, 10),
  fitting("small", 150, 4, 3),
];
