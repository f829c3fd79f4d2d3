/** Many trees' answer: the weighted sum of their leaves' class shares or values. Trees are always added in order. */
import { kept } from "../../compute/kernels/kept.js";
import { COST } from "../../compute/threads/costs.js";
import { rowTask, withTeam } from "../../compute/threads/team.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import { blockRows, Walker } from "./fast/walker.js";
import { type WalkingTable, walkingTable } from "./fast/walking-table.js";
import { type Leaves, type PackedTrees, unpackTrees } from "./packed-trees.js";
import { depthOf, type Names, type Routes } from "./tree.js";

/** Which trees are left out for which rows: bit `row % 8` of byte `tree * ⌈rows / 8⌉ + row / 8`. */
export type Abstentions = Uint8Array;

interface Vote {
  readonly leaves: Leaves;
  readonly weights: Float64Array;
  /** Of the deepest tree. */
  readonly depth: number;
  readonly outputs: number;
  readonly features: Matrix;
  readonly abstentions: Abstentions | undefined;
  readonly totals: Float64Array;
}

export class Ensemble {
  readonly roots: Int32Array;
  readonly routes: Routes;
  /** The numbers in one row's answer. */
  readonly width: number;
  readonly #trees: Pick<Vote, "leaves" | "weights" | "depth" | "outputs">;
  readonly #walker: () => Walker;

  /** Without `weights`, each tree has 1. Trees of values may serve several `outputs`, which they take in turn. */
  constructor(trees: PackedTrees, names: Names, weights?: Float64Array, outputs = 1) {
    const { roots, routes, leaves } = unpackTrees(trees, names);
    const depth = roots.reduce((most, root, at) => Math.max(most, depthOf(routes, root, roots[at + 1])), 0);
    this.roots = roots;
    this.routes = routes;
    this.width = leaves.classCount || outputs;
    this.#trees = { leaves, depth, outputs, weights: weights ?? new Float64Array(roots.length).fill(1) };
    this.#walker = kept(
      routes.kinds.length,
      (allocate) => new Walker(walkingTable(routes, roots), names.schema.width, allocate),
    );
  }

  /** The sum of the trees' answers for each row. */
  totals({ rows, cols, data }: Matrix, abstentions?: Abstentions): Matrix {
    const chunkRows = blockRows(cols);
    const { weights, depth } = this.#trees;
    const workMs = rows * weights.length * Math.min(depth * COST.walkStep, COST.walk);
    const worthSharing = rows > chunkRows && workMs > 2 * this.routes.kinds.length * COST.sharedNode;
    return withTeam(worthSharing ? workMs : 0, (team) => {
      const totals = team.allocate(Float64Array, rows * this.width);
      const vote = { ...this.#trees, features: { rows, cols, data }, abstentions, totals };
      const walker = this.#walker();
      if (team.threads > 1) team.byRows(votingTask, { vote, table: walker.table }, { rows, chunkRows })();
      else for (let row = 0; row < rows; row += chunkRows) addVotes(walker, vote, row, Math.min(row + chunkRows, rows));
      return matrix(rows, this.width, team.keep(totals));
    });
  }

  /** The mean of the trees' answers for each row. */
  means(features: Matrix): Matrix {
    const means = this.totals(features);
    for (let at = 0; at < means.data.length; at++) means.data[at] /= this.roots.length;
    return means;
  }

  /** The totals after each tree in turn, or each tree for every output. One matrix is added to and given again. */
  *stages(features: Matrix): Generator<Matrix> {
    const { rows, cols } = features;
    const totals = matrix(rows, this.width);
    const vote = { ...this.#trees, features, abstentions: undefined, totals: totals.data };
    for (let tree = 0; tree < this.roots.length; tree += vote.outputs) {
      for (let row = 0; row < rows; row += blockRows(cols)) {
        addVotes(this.#walker(), vote, row, Math.min(row + blockRows(cols), rows), tree, tree + vote.outputs);
      }
      yield totals;
    }
  }

  /** The class shares or the value at one leaf. */
  answerAt(leaf: number): Float64Array {
    const answer = new Float64Array(this.#trees.leaves.classCount || 1);
    addAnswer(this.#trees.leaves, leaf, 1, answer, 0);
    return answer;
  }
}

export const votingTask = /* @__PURE__ */ rowTask("trees/vote", (input: { vote: Vote; table: WalkingTable }) => {
  const walker = new Walker(input.table, input.vote.features.cols);
  return (start, end) => addVotes(walker, input.vote, start, end);
});

/** A few rows walk many trees at once, and a full block walks one tree at a time. */
function addVotes(walker: Walker, vote: Vote, start: number, end: number, from = 0, to = vote.weights.length): void {
  const { leaves, weights, depth, outputs, features, abstentions, totals } = vote;
  const width = leaves.classCount || outputs;
  const bytesPerTree = Math.ceil(features.rows / 8);
  // Boosted trees, and most full-grown ones, have one class in each leaf, which needs no test in the loop.
  const { answers } = leaves;
  const areWholeVotes = leaves.classCount > 0 && leaves.mixes.length === 0 && !abstentions;
  walker.load(features, start, end);
  for (let first = from; first < to; first += walker.treesAtOnce) {
    const last = Math.min(first + walker.treesAtOnce, to);
    const stops = walker.walk(first, last, depth);
    for (let tree = first, walk = 0; tree < last; tree++) {
      const weight = weights[tree];
      const output = tree % outputs;
      if (areWholeVotes) {
        for (let row = start; row < end; row++) totals[row * width + (answers[stops[walk++]] | 0)] += weight;
        continue;
      }
      if (leaves.classCount === 0 && !abstentions) {
        for (let at = start * width + output; at < end * width; at += width)
          totals[at] += weight * answers[stops[walk++]];
        continue;
      }
      for (let row = start; row < end; row++, walk++) {
        if (abstentions && (abstentions[tree * bytesPerTree + (row >> 3)] >> (row & 7)) & 1) continue;
        addAnswer(leaves, stops[walk], weight, totals, row * width + output);
      }
    }
  }
}

function addAnswer(leaves: Leaves, leaf: number, weight: number, totals: Float64Array, to: number): void {
  const { answers, mixes, classCount } = leaves;
  const answer = answers[leaf];
  if (classCount === 0) totals[to] += weight * answer;
  else if (answer >= 0) totals[to + (answer | 0)] += weight;
  else {
    const start = ~answer;
    const end = start + 2 * mixes[start];
    for (let at = start + 1; at < end; at += 2) totals[to + (mixes[at] | 0)] += weight * mixes[at + 1];
  }
}
