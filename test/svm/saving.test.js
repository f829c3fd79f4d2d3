import { linearSvm, loadModel, ModelFileError, svm, svmRegressor, toFrame, toSparse } from "orebody";
import { expect, test } from "vitest";
import { blobs } from "../support/data.js";
import { forged, scoresOf } from "./support.js";

const { X, y } = blobs();
const MODELS = {
  svm: svm({ probability: true }).fit(X, y),
  sparse: svm().fit(toSparse(toFrame(X)), y),
  svmRegressor: svmRegressor().fit(X, y),
  linearSvm: linearSvm({ probability: true }).fit(X, y),
};

test.each(Object.keys(MODELS))("an undamaged %s loads", (name) => {
  expect(loadModel(forged(MODELS[name], () => {})).predict(X)).toEqual(MODELS[name].predict(X));
});

function laplacian(a, b) {
  return Math.exp(-a.reduce((sum, value, at) => sum + Math.abs(value - b[at]), 0));
}

test.each([svm({ kernel: laplacian }), svmRegressor({ kernel: laplacian })])(
  "$kind with a named kernel opens when it is handed that function",
  (learner) => {
    const model = learner.fit(X, y);
    const saved = JSON.parse(JSON.stringify(model));
    expect(scoresOf(loadModel(saved, { functions: { laplacian } }), X)).toEqual(scoresOf(model, X));
    expect(() => loadModel(saved)).toThrow(/laplacian/);
  },
);

test("a kernel function needs a name to be saved, and dense support vectors to be opened", () => {
  const [unnamed] = [(a, b) => laplacian(a, b)];
  expect(() => JSON.stringify(svm({ kernel: unnamed }).fit(X, y))).toThrow(/no name/);
  const saved = forged(MODELS.sparse, (state) => Object.assign(state.kernel, { type: laplacian }));
  expect(() => loadModel(saved, { functions: { laplacian } })).toThrow(ModelFileError);
});

test.each([
  ["svm", "a support vector that is not there", (state) => state.machines[0].support.fill(state.support.length)],
  ["svm", "too few coefficients", (state) => Object.assign(state.machines[1], { dualCoef: new Float64Array(1) })],
  ["svm", "a NaN coefficient", (state) => state.machines[0].dualCoef.fill(Number.NaN)],
  ["svm", "a missing machine", (state) => state.machines.pop()],
  ["svm", "a missing sigmoid", (state) => state.sigmoids.pop()],
  ["svm", "a class that is not there", (state) => state.fitted.set([3], 2)],
  ["svm", "a repeated class", (state) => state.fitted.fill(1)],
  ["svm", "a negative gamma", (state) => Object.assign(state.kernel, { gamma: -1 })],
  ["svm", "an unknown kernel", (state) => Object.assign(state.kernel, { type: "cosine" })],
  ["svm", "another width", (state) => Object.assign(state.schema, { width: 5 })],
  ["sparse", "a column out of range", (state) => state.supportVectors.indices.set([4], 3)],
  ["svmRegressor", "no machine", (state) => state.machines.pop()],
  ["linearSvm", "a NaN intercept", (state) => state.intercept.set([Number.NaN])],
  ["linearSvm", "no class to predict", (state) => state.intercept.fill(-Infinity)],
  ["linearSvm", "a class too many", (state) => state.classes.push(9)],
  ["linearSvm", "a missing sigmoid", (state) => state.sigmoids.pop()],
])("a saved %s with %s is refused", (name, _, damage) => {
  expect(() => loadModel(forged(MODELS[name], damage))).toThrow(ModelFileError);
});
