/** A forest's answer: the mean of its trees' class shares, or of their means. Trees are always added in order. */

import { kept } from "../../compute/kernels/kept.js";
import { chunkBounds, type Task, withTeam } from "../../compute/threads/team.js";
import type { Routes } from "../../compute/trees/tree.js";
import { blockRows, Walker } from "../../compute/trees/walker.js";
import { type WalkingTable, walkingTable } from "../../compute/trees/walking-table.js";
import { type Matrix, matrix } from "../../data/matrix.js";
import type { Schema } from "../../data/schema.js";
import { type PackedTrees, type UnpackedTrees, unpackTrees } from "./packed-trees.js";

// Measured on the random-forest benchmarks.
const MS_PER_WALK = 5e-5;
const SHARING_MS_PER_NODE = 1e-5;

interface Leaves extends Pick<UnpackedTrees, "answers" | "mixes"> {
  /** 0 for regression. */
  readonly classCount: number;
}

/** Which trees are left out for which rows: bit `row % 8` of byte `tree * ⌈rows / 8⌉ + row / 8`. */
export type Abstentions = Uint8Array;

interface Ballot {
  readonly leaves: Leaves;
  readonly treeCount: number;
  readonly features: Matrix;
  readonly abstentions: Abstentions | undefined;
  readonly totals: Float64Array;
}

export class Votes {
  readonly roots: Int32Array;
  readonly routes: Routes;
  /** The numbers in one row's answer. */
  readonly width: number;
  readonly #leaves: Leaves;
  readonly #walker: () => Walker;

  constructor({ schema, classes, trees }: { schema: Schema; classes?: readonly unknown[]; trees: PackedTrees }) {
    const { roots, routes, answers, mixes } = unpackTrees(trees, schema, classes !== undefined);
    this.roots = roots;
    this.routes = routes;
    this.width = classes?.length ?? 1;
    this.#leaves = { answers, mixes, classCount: classes?.length ?? 0 };
    this.#walker = kept(
      answers.length,
      (allocate) => new Walker(walkingTable([routes], roots), schema.width, allocate),
    );
  }

  /** The forest's answer for each row. */
  means(features: Matrix): Matrix {
    const totals = this.totals(features);
    for (let at = 0; at < totals.length; at++) totals[at] /= this.roots.length;
    return matrix(features.rows, this.width, totals);
  }

  /** The sum of the trees' answers for each row. */
  totals({ rows, cols, data }: Matrix, abstentions?: Abstentions): Float64Array {
    const leaves = this.#leaves;
    const treeCount = this.roots.length;
    const blocks = Math.ceil(rows / blockRows(cols));
    const workMs = rows * treeCount * MS_PER_WALK;
    const worthSharing = blocks > 1 && workMs > 2 * leaves.answers.length * SHARING_MS_PER_NODE;
    return withTeam(worthSharing ? workMs : 0, (team) => {
      const totals = team.allocate(Float64Array, rows * this.width);
      const ballot = { leaves, treeCount, features: { rows, cols, data }, abstentions, totals };
      if (team.threads > 1) team.prepare(votingTask, { ...ballot, table: this.#walker().table })(blocks);
      else for (let block = 0; block < blocks; block++) countBlock(this.#walker(), ballot, block);
      return team.keep(totals);
    });
  }

  /** The class shares or the mean at one leaf. */
  answerAt(leaf: number): Float64Array {
    const answer = new Float64Array(this.width);
    addAnswer(this.#leaves, leaf, answer, 0);
    return answer;
  }
}

export const votingTask: Task<Ballot & { readonly table: WalkingTable }, void> = {
  name: "random-forest/vote",
  start({ table, leaves, treeCount, features, abstentions, totals }) {
    const walker = new Walker(table, features.cols);
    return (block) => countBlock(walker, { leaves, treeCount, features, abstentions, totals }, block);
  },
};

/** A few rows walk many trees at once, and a full block walks one tree at a time. */
function countBlock(walker: Walker, { leaves, treeCount, features, abstentions, totals }: Ballot, block: number): void {
  const [start, end] = chunkBounds(block, blockRows(features.cols), features.rows);
  const width = Math.max(leaves.classCount, 1);
  const bytesPerTree = Math.ceil(features.rows / 8);
  walker.load(features, start, end);
  for (let first = 0; first < treeCount; first += walker.treesAtOnce) {
    const last = Math.min(first + walker.treesAtOnce, treeCount);
    const stops = walker.walk(first, last);
    for (let tree = first, walk = 0; tree < last; tree++) {
      for (let row = start; row < end; row++, walk++) {
        if (abstentions && (abstentions[tree * bytesPerTree + (row >> 3)] >> (row & 7)) & 1) continue;
        addAnswer(leaves, stops[walk], totals, row * width);
      }
    }
  }
}

function addAnswer({ answers, mixes, classCount }: Leaves, leaf: number, totals: Float64Array, to: number): void {
  const answer = answers[leaf];
  if (classCount === 0) totals[to] += answer;
  else if (answer >= 0) totals[to + (answer | 0)]++;
  else {
    const start = ~answer;
    for (let at = start + 1; at < start + 2 * mixes[start]; at += 2) totals[to + (mixes[at] | 0)] += mixes[at + 1];
  }
}
