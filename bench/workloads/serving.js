import { readFileSync } from "node:fs";
import { join } from "node:path";
import { autoPipeline, knn, linearSvm, loadModel, randomForest } from "orebody";
import { readModel, writeModel } from "orebody/node";
import { classification, holdOut, shareEqual } from "../support/data.js";
import { python, temporaryFolder } from "../support/peers.js";
import { customers } from "../support/records.js";
import { noWorseBy } from "../support/workloads.js";

const CALLS = 100;

const predicting = (name, input, predictAll, peer, count) => ({
  name: `serving/${name}`,
  input: `${input} through a loaded pipeline: scale, encode, impute, linear SVM`,
  data: (size) => ({ ...customers(5000 + size.rows(count)), trainingRows: 5000 }),
  ours({ records, y, trainingRows }) {
    const fitted = autoPipeline(linearSvm()).fit(records.slice(0, trainingRows), y.subarray(0, trainingRows));
    const [model, asked] = [loadModel(JSON.stringify(fitted)), records.slice(trainingRows)];
    return { run: () => predictAll(model, asked), answer: (labels) => shareEqual(y.subarray(trainingRows), labels) };
  },
  peer: python("scikit-learn", `serving_peer.${peer}`),
  agree: noWorseBy(0.02),
});

const MODELS = {
  forest: { input: "a forest of 100 trees on 50,000 x 20", learner: randomForest, rows: 50_000, cols: 20 },
  knn: { input: "kNN on 500,000 x 32", learner: knn, rows: 500_000, cols: 32 },
};

/** Ours is checksummed, and validated when it is read. A pickle is trusted. Both are flushed to the disk. */
const storing = (step, kind) => {
  const { input, learner, rows, cols } = MODELS[kind];
  return {
    name: `serving/${step}-${kind}`,
    input: `${step} ${input}, as a binary file`,
    data: (size) => ({ ...holdOut(classification(size.of({ rows, cols, classes: 3 }, 1000)), 1000), kind }),
    async ours({ X, y, testX, testY }) {
      const [model, path] = [learner().fit(X, y), join(temporaryFolder(), "model.safetensors")];
      const accuracy = (loaded) => shareEqual(testY, loaded.predict(testX));
      if (step === "save")
        return { run: () => writeModel(path, model), answer: () => accuracy(loadModel(readFileSync(path))) };
      await writeModel(path, model);
      return { run: () => readModel(path), answer: accuracy };
    },
    peer: python("scikit-learn and pickle", `serving_peer.${step}`),
    agree: noWorseBy(0.02),
  };
};

const oneByOne = (model, records) => records.map((record) => model.predict([record])[0]);

export default [
  predicting("one-record", `${CALLS} calls of one record`, oneByOne, "one_by_one", CALLS),
  predicting("records", "50,000 records in one call", (model, records) => model.predict(records), "together", 50_000),
  ...Object.keys(MODELS).flatMap((kind) => [storing("save", kind), storing("load", kind)]),
];
