import { Team, withTeam } from "../../compute/threads/team.js";
import type { Targets } from "../../compute/trees/criteria.js";
import { rankingMs } from "../../compute/trees/ranked-columns.js";
import { listRows, Splitter, type TrainingSet } from "../../compute/trees/splitter.js";
import type { Tree } from "../../compute/trees/tree.js";
import type { Frame } from "../../data/frame.js";
import type { FitOptions } from "../../data/learner.js";
import { Random } from "../../data/random.js";
import { DEFAULT_FOLDS } from "../../evaluation/splits.js";
import { type GrowthOptions, growTree } from "./cart.js";
import { searchAlphas } from "./choose-alpha.js";
import { growTogether } from "./grow-together.js";
import { featureCount, growthRules, type TreeSettings } from "./options.js";
import { pruned } from "./pruning.js";
import { checkedTotal, growingMs, trainingSet } from "./training-set.js";
import type { Working } from "./working.js";

export interface FittedTree {
  readonly tree: Tree;
  readonly ccpAlpha: number;
}

/** Grows and prunes any number of trees on the same rows, whose columns it ranks once. */
export class TreeTrainer {
  readonly #frame: Frame;
  readonly #settings: TreeSettings;
  readonly #team: Team;
  readonly #set: TrainingSet;
  readonly #splitter: Splitter;
  readonly #random: Random | undefined;

  constructor(frame: Frame, targets: Targets, settings: TreeSettings, { team = new Team(), isBoosted = false }) {
    const samplesColumns = featureCount(settings.maxFeatures, frame.cols) < frame.cols;
    this.#frame = frame;
    this.#settings = settings;
    this.#team = team;
    this.#set = trainingSet(frame, targets, team);
    this.#splitter = new Splitter(this.#set, isBoosted);
    this.#random = samplesColumns ? Random.seeded(settings.seed, "cart") : undefined;
  }

  fit(weights: Float64Array, working?: Working, onProgress?: FitOptions["onProgress"]): FittedTree {
    const full = this.#grow(weights, working);
    const ccpAlpha = this.#chooseAlpha(full, weights, working, onProgress);
    const fitted = { tree: pruned(full, ccpAlpha), ccpAlpha };
    working?.pruned(full, fitted);
    onProgress?.(1);
    return fitted;
  }

  #chooseAlpha(full: Tree, weights: Float64Array, working?: Working, onProgress?: FitOptions["onProgress"]): number {
    const { ccpAlpha, seed } = this.#settings;
    if (ccpAlpha !== "cv") return ccpAlpha;
    let grown = 0;
    const examples = { features: this.#frame, targets: this.#set.targets, weights };
    const search = searchAlphas(full, examples, seed, (foldWeights) => {
      onProgress?.(++grown / (DEFAULT_FOLDS + 1));
      return this.#grow(foldWeights);
    });
    working?.searched(search);
    return search.alphas[search.best];
  }

  #grow(weights: Float64Array, working?: Working): Tree {
    const [set, splitter] = [this.#set, this.#splitter];
    set.weights.set(weights);
    const rules = growthRules(this.#settings, this.#frame, checkedTotal(weights));
    const end = listRows(set);
    const options: GrowthOptions = { random: this.#random, onSettled: working?.watch(splitter, rules) };
    const orderMatters = options.random || options.onSettled || rules.maxLeaves < Infinity;
    if (orderMatters || this.#team.threads === 1) {
      return growTree(splitter, rules, { start: 0, end, depth: 0 }, options).tree;
    }
    return growTogether(this.#team, set, rules, end);
  }
}

/** A smaller tree is grown before the threads have passed its first levels to and fro. */
const MIN_THREADED_MS = 8;

/** Runs `body` with a trainer that has as many threads as one of its trees deserves. */
export function withTrainer<R>(frame: Frame, targets: Targets, settings: TreeSettings, body: (t: TreeTrainer) => R): R {
  const treeMs = rankingMs(frame) + growingMs(frame.rows, frame.cols, settings.maxDepth);
  const estimatedMs = treeMs < MIN_THREADED_MS ? Number.MIN_VALUE : treeMs;
  return withTeam(estimatedMs, (team) => body(new TreeTrainer(frame, targets, settings, { team })));
}
