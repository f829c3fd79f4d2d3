/** The rows' scores through a fit. One output's tree is shared among the threads piece by piece; several grow a thread each. */
import { COST } from "../../../compute/threads/costs.js";
import { type RunChunks, type Task, type Team, withTeam } from "../../../compute/threads/team.js";
import { Random } from "../../../data/random.js";
import { gather, mean } from "../../../data/vector.js";
import type { Fold } from "../../../evaluation/splits.js";
import { binColumns } from "../../trees/fast/binned-columns.js";
import type { Tree } from "../../trees/tree.js";
import type { Examples } from "../examples.js";
import { growTree } from "../grow.js";
import { type Loss, lossOf } from "../losses.js";
import { mostRounds, type Settings, type TreeRules, treeRules } from "../options.js";
import type { Trial } from "../stopping.js";
import { layOutBand } from "./bands.js";
import { doPiece, JOBS, NodeRows } from "./node-rows.js";
import { findPairs } from "./pairs.js";
import { type Plan, planFor, type Space, spaceFor } from "./space.js";
import { TreeWork } from "./tree-work.js";

/** A phase is a job, and the round that it belongs to. These two jobs follow those in JOBS. */
const FIND_PAIRS = JOBS.step + 1;
const GROW = JOBS.step + 2;
const JOB_BITS = 3;
/** Early stopping usually ends a fit within this many rounds. */
const LIKELY_ROUNDS = 100;
const LIKELY_BINS = 128;
/** With fewer cells in a round, a piece of work is done about as soon as another thread could take it. */
const LEAST_SHARED_CELLS = 20_000;
/** A bin smaller than both of these costs as much to search as any other, and offers cuts that are no better. */
const BIN_SHARE_OF_LEAF = 1 / 4;
const BIN_SHARE_OF_ROWS = 1 / 600;

/** Runs `body` with the model's own booster and those of any folds. Only a booster by itself gets threads. */
export function withBoosters<Result>(
  examples: Examples,
  { own, folds, stopsEarly }: Trial,
  settings: Settings,
  body: (own: Booster, folds: Booster[]) => Result,
): Result {
  const { X, weights, outputs } = examples;
  const meanWeight = weights ? mean(gather(weights, own.train)) : 1;
  const hessianUnit = lossOf(examples.loss).hessianUnit?.(gather(examples.targets, own.train)) ?? 1;
  const rules = treeRules(settings, X.schema, own.train.length, meanWeight * hessianUnit);
  const treeMs = X.cols * (X.rows * COST.boostedCell + Math.min(X.rows / 8, LIKELY_BINS) * COST.boostedBin);
  const trees = Math.min(mostRounds(settings, stopsEarly), LIKELY_ROUNDS) * outputs;
  const canShare =
    folds.length === 0 && X.rows * X.cols * outputs >= LEAST_SHARED_CELLS && typeof WebAssembly !== "undefined";
  return withTeam(canShare ? X.rows * X.cols * COST.binnedCell + trees * treeMs : 0, (team) => {
    const [first, ...others] = [own, ...folds].map((fold) => new Booster(examples, fold, rules, team));
    return body(first, others);
  });
}

export class Booster {
  readonly baseline: Float64Array;
  readonly #plan: Plan;
  readonly #space: Space;
  readonly #loss: Loss;
  readonly #run: RunChunks<Tree | undefined>;
  readonly #rows: NodeRows;
  #round = 0;

  constructor(examples: Examples, { train, test }: Fold, rules: TreeRules, team: Team) {
    const { X, loss, outputs } = examples;
    const rows = new Int32Array(train.length + test.length);
    rows.set(train);
    rows.set(test, train.length);
    const leastRows = Math.floor(Math.min(rules.leastRows * BIN_SHARE_OF_LEAF, train.length * BIN_SHARE_OF_ROWS));
    const binned = binColumns(X, { maxBins: rules.maxBins, leastRows, rows, trainingRows: train.length }, team);
    const isWeighted = examples.weights !== undefined;
    const plan = planFor({ rules, loss, outputs, isWeighted, trainingRows: train.length }, binned, team);
    const space = spaceFor(plan);
    space.bins.set(binned.bins);
    space.targets.set(gather(examples.targets, rows));
    if (examples.weights) space.weights.set(gather(examples.weights, rows));
    else space.weights.fill(1);
    this.#loss = lossOf(loss);
    this.baseline = Float64Array.from(
      this.#loss.baseline(space.targets.subarray(0, train.length), space.weights.subarray(0, train.length), outputs),
    );
    prepare(plan, space, this.baseline);
    this.#plan = plan;
    this.#space = space;
    const alone = plan.memory ? undefined : chunksOf(plan, space);
    this.#run = alone
      ? (chunks, options) => Array.from({ length: chunks }, (_, chunk) => alone(chunk, options?.phase ?? 0))
      : team.prepare(boostingTask, plan);
    const share = (job: number, pieces: number) => this.#ask(job, pieces);
    this.#rows = new NodeRows(new TreeWork(plan, space, plan.threads), plan.memory && share);
  }

  /** Works out each training row's gradient and hessian at its present score. */
  findGradients(): void {
    this.#round++;
    this.#ask(FIND_PAIRS, this.#plan.shardStarts.length - 2);
  }

  /** Grows a tree for each output on the gradients, and adds its steps to the scores. */
  addTrees(): Tree[] {
    const { outputs } = this.#plan;
    return outputs > 1
      ? (this.#ask(GROW, outputs) as Tree[])
      : [grow(this.#plan, this.#rows, this.#loss, this.#round, 0)];
  }

  /** The weighted sum of the losses, and of the weights. */
  lossOn(part: keyof Fold): { loss: number; weight: number } {
    const { rows, outputs, trainingRows } = this.#plan;
    const { targets, scores, pairs, weights } = this.#space;
    const scored = { rows, outputs, targets, scores, pairs };
    let [loss, weight] = [0, 0];
    for (let row = part === "train" ? 0 : trainingRows; row < (part === "train" ? trainingRows : rows); row++) {
      loss += weights[row] * this.#loss.ofRow(scored, row);
      weight += weights[row];
    }
    return { loss, weight };
  }

  /** A training row's score for one output, and its weighted gradient and hessian until a tree is grown on them. */
  figuresAt(row: number, output: number): number[] {
    const at = output * this.#plan.rows + row;
    return [this.#space.scores[at], ...this.#space.pairs.subarray(2 * at, 2 * at + 2)];
  }

  #ask(job: number, pieces: number) {
    return this.#run(pieces, { phase: (this.#round << JOB_BITS) | job });
  }
}

function prepare(plan: Plan, space: Space, baseline: Float64Array): void {
  const { rows, bandStarts } = plan;
  for (const [output, score] of baseline.entries()) space.scores.fill(score, output * rows, (output + 1) * rows);
  for (let row = 0; row < rows; row++) space.lists[row] = row;
  space.tallies.fill(0);
  space.claimed.fill(0);
  for (let band = 0; band < bandStarts.length - 1; band++) layOutBand(plan, space, band);
}

/** Each tree draws its columns from a generator of its own, so it does not matter which thread grows it. */
function grow({ rules }: Plan, rows: NodeRows, loss: Loss, round: number, output: number): Tree {
  const random = rules.maxFeatures < 1 ? Random.seeded(rules.seed, `boosting ${round} ${output}`) : undefined;
  return growTree(rows.turnTo(output), rules, loss, random);
}

function chunksOf(plan: Plan, space: Space) {
  const loss = lossOf(plan.loss);
  const work = new TreeWork(plan, space, Atomics.add(space.claimed, 0, 1));
  const rows = new NodeRows(work);
  const { request } = space;
  let knownRound = 0;
  return (chunk: number, phase: number): Tree | undefined => {
    const [job, round] = [phase & ((1 << JOB_BITS) - 1), phase >> JOB_BITS];
    if (job === GROW) return grow(plan, rows, loss, round, chunk);
    if (job === FIND_PAIRS) return void findPairs(plan, space, loss, chunk);
    if (round !== knownRound) work.turnTo(0);
    knownRound = round;
    return void doPiece(work, job, chunk, request[0], request[1], request[2]);
  };
}

export const boostingTask: Task<Plan, Tree | undefined> = {
  name: "gradient-boosting/work",
  start: (plan) => chunksOf(plan, spaceFor(plan)),
};
