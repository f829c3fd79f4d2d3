import { agglomerativeClustering, toRows } from "orebody";
import { blobs } from "../support/data.js";
import { accelerated } from "../support/peers.js";
import { within } from "../support/workloads.js";

const linking = (name, linkage, { rows, cols, centres = 10 }, { nested, ...rest } = {}) => ({
  name: `hierarchical/${name}`,
  input: `${rows.toLocaleString("en")} x ${cols}, ${centres === 1 ? "one blob" : `${centres} blobs`}, ${linkage}`,
  data: (size) => ({ X: blobs(size.of({ rows, cols, centres, spread: 3 })).X, method: linkage }),
  ours({ X }) {
    const given = nested ? toRows(X) : X;
    const answer = ({ distances }) => [distances.reduce((sum, height) => sum + height), distances.at(-1)];
    return { run: () => agglomerativeClustering({ linkage }).fit(given), answer };
  },
  peer: accelerated("fastcluster", "hierarchical_peer.linkage"),
  agree: within(1e-9),
  ...rest,
});

export default [
  linking("ward", "ward", { rows: 15_000, cols: 10 }, { target: 4 }),
  linking("ward-one-cloud", "ward", { rows: 15_000, cols: 10, centres: 1 }),
  linking("ward-few-columns", "ward", { rows: 30_000, cols: 2 }),
  linking("ward-many-columns", "ward", { rows: 4000, cols: 100 }),
  linking("single", "single", { rows: 15_000, cols: 10 }),
  linking("single-few-columns", "single", { rows: 30_000, cols: 2 }),
  linking("single-many-columns", "single", { rows: 4000, cols: 100 }),
  linking("average", "average", { rows: 6000, cols: 10 }),
  linking("complete", "complete", { rows: 6000, cols: 10 }),
  linking("average-many-columns", "average", { rows: 4000, cols: 100 }),
  linking("small", "ward", { rows: 150, cols: 4, centres: 3 }, { nested: true }),
];
