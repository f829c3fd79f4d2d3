import { readFileSync } from "node:fs";
import { incrementalPca, pca, toFrame, toRows } from "orebody";
import { blobs, documents, publicFile } from "../support/data.js";
import { fastest, python, withOneDal } from "../support/peers.js";
import { noWorseBy, within } from "../support/workloads.js";

const explained = (model) => model.explainedVarianceRatio.reduce((sum, share) => sum + share);

const STEPS = {
  fit: (X, nComponents) => ({ run: () => pca({ nComponents }).fit(X), answer: explained }),
  from_lists: (X, nComponents) => STEPS.fit(toRows(X), nComponents),
  incremental: (X, nComponents) => ({
    run: () => incrementalPca({ nComponents, batchSize: 5000 }).fit(X),
    answer: explained,
  }),
  transform: (X, nComponents) => {
    const model = pca({ nComponents }).fit(X);
    return { run: () => model.transform(X), answer: ({ data }) => data.reduce((sum, score) => sum + score ** 2, 0) };
  },
};

/** The peer's randomised and incremental solvers are approximate, so ours may explain more variance, but not less. */
function workload(name, input, make, k, { step = "fit", ...rest } = {}) {
  return {
    name: `pca/${name}`,
    input,
    data: (size) => ({ X: make(size), k }),
    ours: ({ X }) => STEPS[step](X, k ?? undefined),
    peer: rest.target ? fastest(withOneDal(`pca_peer.${step}`)) : python("scikit-learn", `pca_peer.${step}`),
    agree: step === "transform" ? within(1e-8) : noWorseBy(1e-9),
    ...rest,
  };
}

const dense = (rows, cols) => (size) => blobs(size.of({ rows, cols, centres: 30 })).X;
const words = (rows, cols) => (size) => documents(size.of({ rows, cols, classes: 10 })).X;

const spambase = publicFile("tables/spambase.data");
const readSpambase = () => {
  const lines = readFileSync(spambase.path, "utf8").trim().split("\n");
  const { rows, cols, data } = toFrame(lines.map((line) => line.split(",").slice(0, -1).map(Number)));
  return { rows, cols, data };
};

export default [
  workload("tall", "1,000,000 x 32", dense(1_000_000, 32), null, { target: 1.5 }),
  workload("wide", "20,000 x 500, 20 components", dense(20_000, 500), 20, { target: 1 }),
  workload("sparse", "50,000 x 20,000 word counts, 20 components", words(50_000, 20_000), 20, { target: 2 }),
  workload("sparse-wide", "10,000 x 100,000 word counts, 50 components", words(10_000, 100_000), 50),
  workload("square", "3,000 x 3,000, 10 components", dense(3000, 3000), 10),
  workload("few-rows", "200 x 20,000", dense(200, 20_000), null),
  workload("small", "150 x 4", dense(150, 4), null),
  workload("arrays", "100,000 x 32 as nested lists, 95% of the variance", dense(100_000, 32), 0.95, {
    step: "from_lists",
  }),
  workload("spambase", "spambase, 4,601 x 57, unscaled", readSpambase, null, { missing: spambase.missing }),
  workload("incremental", "100,000 x 64 in batches of 5,000, 10 components", dense(100_000, 64), 10, {
    step: "incremental",
  }),
  workload("transform", "200,000 x 100 on 10 components", dense(200_000, 100), 10, { step: "transform" }),
  workload("sparse-transform", "50,000 x 20,000 word counts on 20 components", words(50_000, 20_000), 20, {
    step: "transform",
  }),
];
