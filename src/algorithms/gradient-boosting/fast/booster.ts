/**
 * The rows' scores through a fit. Threads take the largest units of work that there are several of: folds, or else
 * outputs' trees, or else the pieces of one tree.
 */
import { COST } from "../../../compute/threads/costs.js";
import { pacer } from "../../../compute/threads/pacer.js";
import { type RunChunks, type Task, type Team, withTeam } from "../../../compute/threads/team.js";
import { Random } from "../../../data/random.js";
import { gather, mean, sum } from "../../../data/vector.js";
import type { Fold } from "../../../evaluation/splits.js";
import type { Tree } from "../../trees/tree.js";
import type { Examples } from "../examples.js";
import { growTree } from "../grow.js";
import { type Loss, lossOf } from "../losses.js";
import { mostRounds, type Settings, treeRules } from "../options.js";
import type { Trial } from "../stopping.js";
import { pieceTaker } from "./homes.js";
import { doPiece, JOBS, NodeRows } from "./node-rows.js";
import { findPairs, findPowers } from "./pairs.js";
import { type Part, setUp } from "./parts.js";
import { PIECES, type Plan, STAMP, spaceFor } from "./space.js";
import { TreeWork } from "./tree-work.js";

/** A phase is a job, and the round that it belongs to. These jobs follow those in JOBS. */
const BEGIN = JOBS.step + 1;
const GROW = JOBS.step + 2;
const WHOLE_ROUND = JOBS.step + 3;
const JOB_BITS = 3;
/** Early stopping usually ends a fit within this many rounds. */
const LIKELY_ROUNDS = 100;
const LIKELY_BINS = 128;
/** With fewer cells in a round, a piece of work is done about as soon as another thread could take it. */
const LEAST_SHARED_CELLS = 20_000;

/** Runs `body` with a booster for the model, which boosts any folds in step with it. */
export function withBooster<Result>(
  examples: Examples,
  { own, folds, stopsEarly }: Trial,
  settings: Settings,
  body: (booster: Booster) => Result,
): Result {
  const { X, weights, outputs } = examples;
  const meanWeight = weights ? mean(gather(weights, own.train)) : 1;
  const hessianUnit = lossOf(examples.loss).hessianUnit?.(gather(examples.targets, own.train)) ?? 1;
  const rules = treeRules(settings, X.schema, own.train.length, meanWeight * hessianUnit);
  const treeMs = X.cols * (X.rows * COST.boostedCell + Math.min(X.rows / 8, LIKELY_BINS) * COST.boostedBin);
  const trees = Math.min(mostRounds(settings, stopsEarly), LIKELY_ROUNDS) * outputs;
  const parts = [own, ...folds];
  const canShare = parts.length * X.rows * X.cols * outputs >= LEAST_SHARED_CELLS && typeof WebAssembly !== "undefined";
  const fitMs = X.rows * X.cols * COST.binnedCell + trees * treeMs;
  return withTeam(canShare ? parts.length * fitMs : 0, (team) =>
    body(new Booster(setUp(examples, parts, rules, team), team)),
  );
}

export class Booster {
  readonly baseline: Float64Array;
  /** The model's own, and then the folds'. */
  readonly #parts: readonly Part[];
  readonly #loss: Loss;
  readonly #run: RunChunks<Tree[] | undefined>;
  readonly #rows: NodeRows;
  readonly #pace = pacer();
  #isAlone = false;
  #round = 0;

  constructor(parts: readonly Part[], team: Team) {
    const [{ plan, space, baseline }] = parts;
    this.baseline = baseline;
    this.#parts = parts;
    this.#loss = lossOf(plan.loss);
    const alone = plan.memory ? undefined : chunksOf(parts);
    this.#run = alone
      ? (chunks, options) => Array.from({ length: chunks }, (_, chunk) => alone(chunk, options?.phase ?? 0))
      : team.prepare(
          boostingTask,
          parts.map((part) => part.plan),
        );
    const share = (job: number, pieces: number) => this.#ask(job, pieces);
    this.#rows = new NodeRows(new TreeWork(plan, space, plan.threads), plan.memory && share);
  }

  /** One round: grows a tree for each output on the present gradients, and adds its steps to the scores. */
  addTrees(): Tree[] {
    const [{ plan }] = this.#parts;
    this.#round++;
    if (this.#parts.length > 1) return this.#ask(WHOLE_ROUND, this.#parts.length)[0] as Tree[];
    const begin = () => this.#ask(BEGIN, plan.shardStarts.length - 2);
    if (plan.outputs > 1) {
      begin();
      return this.#ask(GROW, plan.outputs).flat() as Tree[];
    }
    return this.#pace((alone) => {
      this.#isAlone = alone;
      begin();
      return [grow(plan, this.#rows, this.#loss, this.#round, 0)];
    });
  }

  /** The mean loss on the model's training rows, or on all the held-out rows. */
  lossOn(side: keyof Fold): number {
    const sums = (side === "train" ? this.#parts.slice(0, 1) : this.#parts).map(({ plan, space }) => {
      const { rows, trainingRows } = plan;
      const { targets, scores, weights } = space;
      const scored = { rows, targets, scores };
      let [loss, weight] = [0, 0];
      for (let row = side === "train" ? 0 : trainingRows; row < (side === "train" ? trainingRows : rows); row++) {
        loss += weights[row] * this.#loss.ofRow(scored, row);
        weight += weights[row];
      }
      return { loss, weight };
    });
    return sum(sums.map(({ loss }) => loss)) / sum(sums.map(({ weight }) => weight));
  }

  /** Each training row's score for the first output, and the weighted gradient and hessian that the next round meets. */
  figures(): number[][] {
    const [{ plan, space }] = this.#parts;
    const { scores, pairs } = space;
    for (let shard = 0; shard < plan.shardStarts.length - 2; shard++) {
      findPowers(plan, space, this.#round + 1, shard);
      findPairs(plan, space, this.#loss, pairs, 0, shard);
    }
    return Array.from({ length: plan.trainingRows }, (_, row) => [scores[row], pairs[2 * row], pairs[2 * row + 1]]);
  }

  #ask(job: number, pieces: number) {
    const { request } = this.#parts[0].space;
    request[PIECES] = pieces;
    request[STAMP]++;
    return this.#run(pieces, { phase: (this.#round << JOB_BITS) | job, alone: this.#isAlone });
  }
}

/** Each tree draws its columns from a generator of its own, so it does not matter which thread grows it. */
function grow({ rules }: Plan, rows: NodeRows, loss: Loss, round: number, output: number): Tree {
  const random = rules.maxFeatures < 1 ? Random.seeded(rules.seed, `boosting ${round} ${output}`) : undefined;
  return growTree(rows.turnTo(output), rules, loss, random);
}

/** One thread's means of working on a part. */
function workerFor({ plan, space }: Pick<Part, "plan" | "space">) {
  const loss = lossOf(plan.loss);
  const thread = Atomics.add(space.claimed, 0, 1) % plan.threads;
  const work = new TreeWork(plan, space, thread);
  const rows = new NodeRows(work);
  const { request } = space;
  const shards = plan.shardStarts.length - 2;
  let knownRound = 0;
  return {
    take: pieceTaker(space.marks, thread, plan.threads),
    begin(round: number, shard: number): void {
      findPowers(plan, space, round, shard);
      if (plan.outputs === 1) findPairs(plan, space, loss, work.pairs, 0, shard);
    },
    /** One of several outputs finds its pairs only now, so that they are still in the cache. */
    grow(round: number, output: number): Tree {
      for (let shard = 0; plan.outputs > 1 && shard < shards; shard++)
        findPairs(plan, space, loss, work.pairs, output, shard);
      return grow(plan, rows, loss, round, output);
    },
    wholeRound(round: number): Tree[] {
      for (let shard = 0; shard < shards; shard++) this.begin(round, shard);
      return Array.from({ length: plan.outputs }, (_, output) => this.grow(round, output));
    },
    piece(round: number, job: number, piece: number): void {
      if (round !== knownRound) work.turnTo(0);
      knownRound = round;
      doPiece(work, job, piece, request[0], request[1], request[2]);
    },
  };
}

function chunksOf(parts: readonly Pick<Part, "plan" | "space">[]) {
  const workers = parts.map(workerFor);
  const { request } = parts[0].space;
  return (chunk: number, phase: number): Tree[] | undefined => {
    const [job, round] = [phase & ((1 << JOB_BITS) - 1), phase >> JOB_BITS];
    if (job === WHOLE_ROUND) {
      const trees = workers[chunk].wholeRound(round);
      return chunk === 0 ? trees : undefined;
    }
    if (job === GROW) return [workers[0].grow(round, chunk)];
    const piece = workers[0].take(request[PIECES], request[STAMP]);
    return void (job === BEGIN ? workers[0].begin(round, piece) : workers[0].piece(round, job, piece));
  };
}

export const boostingTask: Task<readonly Plan[], Tree[] | undefined> = {
  name: "gradient-boosting/work",
  start: (plans) => chunksOf(plans.map((plan) => ({ plan, space: spaceFor(plan) }))),
};
