import { calibrated, f1Score, gaussianNB, kFold, linearSvm, logLoss, randomForest, withThreshold } from "orebody";
import { classification, holdOut } from "../support/data.js";
import { python } from "../support/peers.js";
import { noWorseBy } from "../support/workloads.js";

const LEARNERS = { gaussianNB, linearSvm, forest: () => randomForest({ nEstimators: 20 }) };
const HELD_OUT = 2000;

/** The peer makes the same fits on the same folds. */
const cv = kFold({ shuffle: false });

function workload(name, input, { learner, method, rows, classes = 2 }) {
  return {
    name: `decisions/${name}`,
    input: `${input}, ${rows.toLocaleString("en")} x 20`,
    data: (size) => ({
      learner,
      ...(method && { method }),
      ...holdOut(classification(size.of({ rows, cols: 20, classes }, HELD_OUT)), HELD_OUT),
    }),
    ours({ X, y, testX, testY }) {
      const inner = LEARNERS[learner]();
      const wrapped = method ? calibrated(inner, { method, cv }) : withThreshold(inner, { scoring: "f1", cv });
      return {
        run: () => wrapped.fit(X, y),
        answer: (model) => (method ? -logLoss(testY, model.predictProba(testX)) : f1Score(testY, model.predict(testX))),
      };
    },
    peer: python("scikit-learn", `decisions_peer.${method ? "calibrated" : "threshold"}`),
    agree: noWorseBy(0.02),
  };
}

export default [
  workload("sigmoid", "Sigmoid calibration of a linear SVM", { learner: "linearSvm", method: "sigmoid", rows: 20_000 }),
  workload("isotonic", "Isotonic calibration of naive Bayes, 3 classes", {
    learner: "gaussianNB",
    method: "isotonic",
    rows: 100_000,
    classes: 3,
  }),
  workload("forest", "Sigmoid calibration of 20 trees", { learner: "forest", method: "sigmoid", rows: 5000 }),
  workload("small", "Sigmoid calibration of naive Bayes", { learner: "gaussianNB", method: "sigmoid", rows: 300 }),
  workload("threshold", "The best threshold for F1, of naive Bayes", { learner: "gaussianNB", rows: 100_000 }),
];
