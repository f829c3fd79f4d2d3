/** The rows that are set aside to say when boosting should stop. */
import type { Training } from "../../data/define-learner.js";
import { takeRows } from "../../data/frame.js";
import { matrix } from "../../data/matrix.js";
import { argMax, gather, sum } from "../../data/vector.js";
import { StoppingRows } from "../../evaluation/stopping-rows.js";
import { addVotes, type Member, votesOf, type WeightedRows, weightOfMistakes } from "./members.js";
import type { Settings } from "./options.js";

interface Division {
  readonly training: WeightedRows;
  /** The training rows' positions in X, if some were held out. */
  readonly positions?: Int32Array;
  /** Adds a member to the vote on the held-out rows, and gives the vote's accuracy so far. */
  scoreWith?(member: Member, alpha: number): number;
}

export function holdOut(all: Training<"classification">, settings: Settings): Division {
  const { X, classes, codes, weights = new Float64Array(X.rows).fill(1) } = all;
  if (!settings.nIterNoChange) return { training: { X, classes, codes, weights } };
  const { train, test } = new StoppingRows(X, codes, all.layout ?? {}, settings.seed).once(settings.validationFraction);
  const [training, heldOut] = [train, test].map((rows) => ({
    X: takeRows(X, rows),
    classes,
    codes: gather(codes, rows),
    weights: gather(weights, rows),
  }));
  const tally = matrix(test.length, classes.length);
  const scoreWith = (member: Member, alpha: number) => {
    addVotes(tally, votesOf(member, heldOut.X, classes), alpha);
    const leading = test.map((_, row) => argMax(tally.data, row * tally.cols, (row + 1) * tally.cols));
    return 1 - (weightOfMistakes(leading, heldOut.codes, heldOut.weights) / sum(heldOut.weights) || 0);
  };
  return { training, positions: train, scoreWith };
}
