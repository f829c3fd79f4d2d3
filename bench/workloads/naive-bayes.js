import { bernoulliNB, gaussianNB, multinomialNB, toDense } from "orebody";
import { blobs, documents } from "../support/data.js";
import { python } from "../support/peers.js";
import { within } from "../support/workloads.js";

const LEARNERS = { GaussianNB: gaussianNB, MultinomialNB: multinomialNB, BernoulliNB: bernoulliNB };
const meanOfFirstClass = ({ rows, cols, data }) => data.reduce((sum, p, at) => (at % cols ? sum : sum + p), 0) / rows;

function workload(name, input, estimator, step, make, target) {
  const ours = ({ X, y }) => {
    const train = () => LEARNERS[estimator]().fit(X, y);
    if (step === "fit") return { run: train, answer: (model) => meanOfFirstClass(model.predictProba(X)) };
    const model = train();
    return { run: () => model.predictProba(X), answer: meanOfFirstClass };
  };
  const data = (size) => ({ ...make(size), estimator });
  const peer = python("scikit-learn", `naive_bayes_peer.${step}`);
  return { name: `naive-bayes/${name}`, input, target, data, ours, peer, agree: within(1e-6) };
}

const numbers = (rows, cols) => (size) => blobs(size.of({ rows, cols, centres: 3 }));
const words = (size) => documents(size.of({ rows: 100_000, cols: 50_000, classes: 4 }));
const denseWords = (size) => {
  const { X, y } = documents(size.of({ rows: 20_000, cols: 200, classes: 4 }));
  return { X: toDense(X), y };
};

export default [
  workload("gaussian", "1,000,000 x 30, fit", "GaussianNB", "fit", numbers(1_000_000, 30), 5),
  workload("gaussian-predict", "200,000 x 30, probabilities", "GaussianNB", "predict", numbers(200_000, 30)),
  workload("small", "150 x 4, fit", "GaussianNB", "fit", numbers(150, 4)),
  workload("sparse", "100,000 x 50,000 sparse, multinomial fit", "MultinomialNB", "fit", words),
  workload("sparse-predict", "the same, probabilities", "MultinomialNB", "predict", words),
  workload("bernoulli", "the same, Bernoulli fit", "BernoulliNB", "fit", words),
  workload("dense-counts", "20,000 x 200, multinomial probabilities", "MultinomialNB", "predict", denseWords),
];
