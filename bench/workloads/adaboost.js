import { adaBoost, cart } from "orebody";
import { classification, holdOut, shareEqual } from "../support/data.js";
import { python } from "../support/peers.js";
import { noWorseBy } from "../support/workloads.js";

function workload(name, input, step, { rows, cols, classes, depth = 1, held = 2000 }, target) {
  const data = (size) => ({
    ...holdOut(classification(size.of({ rows, cols, classes }, held)), held),
    depth,
  });
  const ours = ({ X, y, testX, testY }) => {
    const train = () => adaBoost({ estimator: cart({ maxDepth: depth }) }).fit(X, y);
    const accuracy = (predicted) => shareEqual(testY, predicted);
    if (step === "fit") return { run: train, answer: (model) => accuracy(model.predict(testX)) };
    const model = train();
    return { run: () => model.predict(testX), answer: accuracy };
  };
  return {
    name: `adaboost/${name}`,
    input,
    target,
    data,
    ours,
    peer: python("scikit-learn", `adaboost_peer.${step}`),
    agree: noWorseBy(0.01),
  };
}

export default [
  workload("stumps", "20,000 x 30, 50 stumps", "fit", { rows: 20_000, cols: 30, classes: 3 }, 15),
  workload("trees", "5,000 x 20, 50 trees of depth 3", "fit", { rows: 5000, cols: 20, classes: 2, depth: 3 }),
  workload("small", "150 x 4", "fit", { rows: 150, cols: 4, classes: 3 }),
  workload("predict", "100,000 x 10, 50 stumps", "predict", { rows: 2000, cols: 10, classes: 3, held: 100_000 }),
];
