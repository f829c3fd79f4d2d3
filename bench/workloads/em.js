import { readFileSync } from "node:fs";
import { gaussianMixture, toFrame, toRows } from "orebody";
import { blobs, publicFile } from "../support/data.js";
import { python } from "../support/peers.js";
import { noWorseBy, within } from "../support/workloads.js";

const overlapping =
  (rows, cols, centres, spread = 1) =>
  (size) =>
    blobs(size.of({ rows, cols, centres, spread })).X;

/** Both sides run 20 rounds from the same start: the first rows as means, equal weights and unit covariances. */
function rounds(name, input, make, nComponents, covarianceType, target) {
  const ours = ({ X }) => {
    const identity = Array.from({ length: X.cols }, (_, i) =>
      Array.from({ length: X.cols }, (_, j) => Number(i === j)),
    );
    const learner = gaussianMixture({
      covarianceType,
      meansInit: toRows({ ...X, rows: nComponents }),
      weightsInit: Array(nComponents).fill(1 / nComponents),
      covariancesInit: Array(nComponents).fill(identity),
      maxIter: 20,
      tol: 0,
    });
    return { run: () => learner.fit(X), answer: (model) => model.score(X) };
  };
  const data = (size) => ({ X: make(size), k: nComponents, kind: covarianceType });
  return {
    name: `em/${name}`,
    input,
    target,
    data,
    ours,
    peer: python("scikit-learn", "em_peer.rounds"),
    agree: within(1e-6),
  };
}

/** Each side starts from its own k-means, so they may reach different local maxima. */
function defaults(name, input, make, nComponents, asGiven = (X) => X) {
  const ours = ({ X }) => {
    const given = asGiven(X);
    return { run: () => gaussianMixture({ nComponents }).fit(given), answer: (model) => model.score(X) };
  };
  const data = (size) => ({ X: make(size), k: nComponents });
  return {
    name: `em/${name}`,
    input,
    data,
    ours,
    peer: python("scikit-learn", "em_peer.defaults"),
    agree: noWorseBy(0.05),
  };
}

const magic = publicFile("tables/magic04.data");
const readMagic = () => {
  const lines = readFileSync(magic.path, "utf8").trim().split("\n");
  const { rows, cols, data } = toFrame(lines.map((line) => line.split(",").slice(0, -1).map(Number)));
  return { rows, cols, data };
};

export default [
  rounds("full", "50,000 x 16, 8 full components, 20 rounds", overlapping(50_000, 16, 8), 8, "full", 5),
  rounds("tied", "20,000 x 16, 8 tied components, 20 rounds", overlapping(20_000, 16, 8), 8, "tied"),
  rounds("diagonal", "20,000 x 40, 16 diagonal components, 20 rounds", overlapping(20_000, 40, 16, 0.5), 16, "diag"),
  rounds("plane", "100,000 x 2, 5 full components, 20 rounds", overlapping(100_000, 2, 5, 3), 5, "full"),
  rounds("wide", "5,000 x 100, 4 full components, 20 rounds", overlapping(5000, 100, 4, 0.3), 4, "full"),
  defaults("arrays", "50,000 x 8 as arrays, 4 components, defaults", overlapping(50_000, 8, 4), 4, toRows),
  defaults("small", "150 x 4, 3 components, defaults", overlapping(150, 4, 3, 3), 3),
  { ...defaults("magic", "magic04, 19,020 x 10, 3 components, defaults", readMagic, 3), missing: magic.missing },
  {
    name: "em/predict",
    input: "200,000 x 16, responsibilities of 8 full components",
    data: (size) => ({ X: overlapping(200_000, 16, 8, 3)(size), k: 8 }),
    ours: ({ X, k }) => {
      const model = gaussianMixture({ nComponents: k, nInit: 3 }).fit({
        ...X,
        rows: 5000,
        data: X.data.subarray(0, 5000 * X.cols),
      });
      return { run: () => model.predictProba(X), answer: () => model.score(X) };
    },
    peer: python("scikit-learn", "em_peer.predict"),
    agree: noWorseBy(0.05),
  },
];
