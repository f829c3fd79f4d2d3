/**
 * Principal component analysis: the directions, at right angles to each other, along which the rows vary most.
 *
 * With the column means taken away, the variance along a unit vector v is vᵀ C v, where C = XᵀX / (n - 1). So the
 * components are C's eigenvectors, which are X's right singular vectors, and their variances are its eigenvalues
 * (Pearson, On lines and planes of closest fit to systems of points in space, 1901). With m the smaller of the rows
 * and the columns, all of them cost rows × columns × m + m³; a few cost some dozens of passes over the data.
 *
 * It sees only straight structure, follows outliers, and is ruled by the column with the largest units unless the
 * columns are scaled.
 */
import { prefersLanczos, svd } from "../../compute/linalg/svd.js";
import type { Features } from "../../data/frame.js";
import { type Rows, trainingWeights } from "../../data/input.js";
import type { Labels } from "../../data/labels.js";
import { type FitOptions, learner } from "../../data/learner.js";
import { parseOptions } from "../../data/options.js";
import { principalAxes } from "./axes.js";
import { centreColumns } from "./centring.js";
import { PcaModel } from "./model.js";
import { checkShape, consumerOf, isShare, type PcaOptions, pcaOptions, rowsToFit, TRAITS } from "./options.js";
import { showCentring, showComponents } from "./working.js";

type Settings = PcaOptions & Required<Omit<PcaOptions, "nComponents">>;

function analyse(X: Rows, { nComponents, whiten, svdSolver, seed }: Settings, options: FitOptions = {}): PcaModel {
  const all = Math.min(X.rows, X.cols);
  const wanted = (total: number) =>
    isShare(nComponents) ? { count: all, sum: nComponents * total } : { count: nComponents ?? all };

  const withGram = X.rows >= X.cols && !prefersLanczos(X, wanted(1), svdSolver);
  const { mean, centred } = centreColumns("pca", X, withGram);
  if (options.onStep) showCentring(options.onStep, X, mean, centred);

  const decomposition = svd(centred, wanted(centred.total), svdSolver, seed);
  const axes = principalAxes(decomposition, mean, X.rows, centred.total);
  const model = new PcaModel({ schema: X.schema, ...axes, whiten, solver: decomposition.method });
  if (options.onStep) showComponents(options.onStep, model, { solver: model.solver });
  options.onProgress?.(1);
  return model;
}

export function pca(options?: PcaOptions) {
  const settings = parseOptions("pca", pcaOptions(), options);
  return learner({
    kind: "pca",
    task: "transform",
    options: settings,
    traits: TRAITS,
    fit(X: Features, _y?: Labels, fitOptions?: FitOptions): PcaModel {
      const rows = rowsToFit("pca", X, settings.nComponents);
      trainingWeights(fitOptions, rows.rows, consumerOf("pca"));
      checkShape("pca", rows, settings.nComponents);
      return analyse(rows, settings, fitOptions);
    },
  });
}
