/** The classifier: a machine for each pair of classes (smo.ts has the mathematics), and a vote among them. */

import { takePoints } from "../../compute/points.js";
import { LimitError } from "../../data/errors.js";
import type { Features } from "../../data/frame.js";
import type { Label, Labels } from "../../data/labels.js";
import { type Classifier, type FitOptions, learner } from "../../data/learner.js";
import type { Matrix } from "../../data/matrix.js";
import type { ClassifierState } from "../../data/model.js";
import { parseOptions } from "../../data/options.js";
import { argMax, indices } from "../../data/vector.js";
import type { Explanation } from "../../data/working.js";
import { classPairs, type LabelledPoints, labelledPoints } from "./classes.js";
import { classTable, contest } from "./explain.js";
import { fitMachines } from "./fit.js";
import { consumerFor, KernelModel, type KernelModelState } from "./kernel-model.js";
import { type SvmOptions, type SvmSettings, svmOptions } from "./options.js";
import { calibrationFolds, requireSigmoids, type Sigmoid } from "./probability.js";
import { answerTo } from "./votes.js";

/** Half a million machines. More classes than this are almost always a numeric target. */
const MAX_CLASSES = 1000;

export function svm(options?: SvmOptions) {
  const settings = parseOptions("svm", svmOptions(), options);
  const consumer = consumerFor("svm", settings.kernel);
  return learner({
    kind: "svm",
    traits: consumer.traits,
    task: "classification",
    options: settings,
    fit: <L extends Label>(X: Features, y: Labels<L>, fitOptions?: FitOptions): SvmModel<L> =>
      fitClassifier(labelledPoints(X, y, fitOptions, settings, consumer), settings, fitOptions),
  });
}

function fitClassifier<L extends Label>(data: LabelledPoints<L>, settings: SvmSettings, fitOptions?: FitOptions) {
  const { schema, points, classes, groups, costs, sampleWeights } = data;
  if (classes.length > MAX_CLASSES) {
    const remedy = "Use svmRegressor for a numeric target, or linearSvm";
    throw new LimitError(`svm fits each pair of classes, and ${classes.length} classes are too many. ${remedy}.`);
  }
  const fitted = indices(classes.length).filter((code) => groups[code].length > 0);
  const sides = classPairs(fitted);
  const calibration = settings.probability
    ? { folds: calibrationFolds(data, settings.seed), weights: sampleWeights }
    : undefined;
  const machines = fitMachines(
    { schema, points, groups, sides, costs, sampleWeights, calibration },
    settings,
    fitOptions,
    {
      titleOf: (machine) => contest(classes, sides[machine]),
      modelOf: (partial) => new SvmModel({ schema, classes, fitted, ...partial }),
    },
  );
  return new SvmModel({ schema, classes, fitted, ...machines });
}

export interface SvmState<L extends Label> extends ClassifierState<L>, KernelModelState {
  /** The classes that had any weight, as positions in `classes`. Each pair of them has a machine. */
  readonly fitted: Int32Array;
  readonly sigmoids?: readonly Sigmoid[];
}

export class SvmModel<L extends Label = Label> extends KernelModel<SvmState<L>> implements Classifier<L> {
  readonly kind = "svm";
  readonly #pairs = classPairs(this.state.fitted);

  get classes(): readonly L[] {
    return this.state.classes;
  }

  /** Each machine's classes. Its score is positive for the second. */
  get pairs(): [negative: L, positive: L][] {
    return this.#pairs.map(([first, second]) => [this.classes[first], this.classes[second]]);
  }

  /** The width of each machine's margin, 2 / |w|, in the kernel's space. */
  get margins(): Float64Array {
    return Float64Array.from(this.state.machines, ({ squaredNorm }) => 2 / Math.sqrt(squaredNorm));
  }

  /** How many support vectors each class has. They come in the order of `classes`. */
  get nSupport(): Int32Array {
    const owners = new Int32Array(this.support.length);
    for (const [machine, { support, dualCoef }] of this.state.machines.entries()) {
      for (const [at, vector] of support.entries()) owners[vector] = this.#pairs[machine][Number(dualCoef[at] > 0)];
    }
    const counts = new Int32Array(this.classes.length);
    for (const owner of owners) counts[owner]++;
    return counts;
  }

  /** The class with most votes, and the first of them in a tie. */
  predict(X: Features): L[] {
    const { data: winners } = this.scores(this.queries(X), this.#question("winner"));
    const labels = new Array<L>(winners.length);
    for (let row = 0; row < winners.length; row++) labels[row] = this.classes[winners[row]];
    return labels;
  }

  /** Each machine's score: a row for each row of X, and a column for each of `pairs`. */
  pairwiseScores(X: Features): Matrix {
    return this.scores(this.queries(X));
  }

  /** For two classes, the score. For more, each class's votes, plus its summed scores squeezed within ±1/3. */
  decisionFunction(X: Features): Float64Array | Matrix {
    if (this.classes.length !== 2) return this.scores(this.queries(X), this.#question("decision"));
    const scores = this.pairwiseScores(X);
    return scores.cols === 1 ? scores.data : new Float64Array(scores.rows).fill(this.state.fitted[0] === 1 ? 1 : -1);
  }

  /** Needs `probability: true`. Near the boundary, the most probable class may not be the predicted one. */
  predictProba(X: Features): Matrix {
    const sigmoids = requireSigmoids(this.kind, this.state.sigmoids);
    const slopes = new Float64Array(sigmoids.map(({ slope }) => slope));
    const offsets = new Float64Array(sigmoids.map(({ offset }) => offset));
    return this.scores(this.queries(X), { ...this.#question("probabilities"), slopes, offsets });
  }

  /** The votes, and the terms of the winner's closest contest. */
  explain(X: Features): Explanation[] {
    const queries = this.queries(X);
    const countVotes = answerTo(this.#question("votes"));
    const votes = new Float64Array(this.classes.length);
    const evidence = this.evidenceFor(queries);
    return Array.from({ length: queries.rows }, (_, row) => {
      const { data: scores } = this.scores(takePoints(queries, [row]));
      countVotes(scores, votes, 0);
      const winner = argMax(votes);
      const danger = Array.from(scores, (score, machine) => {
        const [first, second] = this.#pairs[machine];
        return winner === first ? score : winner === second ? -score : -Infinity;
      });
      const closest = argMax(danger);
      const steps = danger.length > 0 ? [evidence(row, closest, contest(this.classes, this.#pairs[closest]))] : [];
      const tally = classTable("votes", "Each pair of classes votes", this.classes, votes);
      return { prediction: this.classes[winner], steps: danger.length === 1 ? steps : [tally, ...steps] };
    });
  }

  #question<const Wanted>(wanted: Wanted) {
    return { wanted, classCount: this.classes.length, fitted: this.state.fitted };
  }
}
