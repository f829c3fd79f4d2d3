import { largest } from "../../compute/largest.js";
import { lookUp, type Name } from "../../compute/numbering.js";
import { Model } from "../../data/model.js";

interface RankingState<N extends Name> {
  readonly nodes: readonly N[];
  readonly ranks: Float64Array;
  readonly changes: Float64Array;
  readonly converged: boolean;
}

export interface RankedNode<N extends Name = Name> {
  readonly node: N;
  readonly rank: number;
}

/** The result of `pageRank`. */
export class Ranking<N extends Name = Name> extends Model<RankingState<N>> {
  readonly kind = "pageRank";
  #places?: Map<Name, number>;

  /** In the order of `ranks`. */
  get nodes(): readonly N[] {
    return this.state.nodes;
  }

  /** In the order of `nodes`. They add up to 1. */
  get ranks(): Float64Array {
    return this.state.ranks;
  }

  /** The total change of the ranks in each round. */
  get changes(): Float64Array {
    return this.state.changes;
  }

  /** The rounds that were run. */
  get nIter(): number {
    return this.changes.length;
  }

  /** False if the ranks had not settled when it stopped. */
  get converged(): boolean {
    return this.state.converged;
  }

  /** The `k` highest nodes, highest first. The earlier in `nodes` wins a tie. */
  top(k = 10): RankedNode<N>[] {
    return largest(this.ranks, k).map((at) => ({ node: this.nodes[at], rank: this.ranks[at] }));
  }

  /** Undefined for a node that was not in the graph. A file's "39" answers to 39, and the reverse. */
  rankOf(node: N): number | undefined {
    this.#places ??= new Map(this.nodes.map((name, at) => [name, at]));
    const at = lookUp(this.#places, node);
    return at === undefined ? undefined : this.ranks[at];
  }
}
