import { DataError } from "../../data/errors.js";
import type { Schema } from "../../data/schema.js";
import { allFinite } from "../../data/vector.js";
import { joinTrees, type PackedTrees, packTree } from "../trees/packed-trees.js";
import { asShares, gainAt, LEAF, type Tree } from "../trees/tree.js";

export interface BoostedState {
  readonly schema: Schema;
  /** Each output's score before any tree. */
  readonly baseline: Float64Array;
  /** Round by round, a tree for each output. Their leaves' values have the learning rate in them. */
  readonly trees: PackedTrees;
  readonly importances: Float64Array;
  readonly validationScore?: Float64Array;
}

/** The trees so far, packed as they come. */
export class Rounds {
  readonly #start: Pick<BoostedState, "schema" | "baseline">;
  readonly #trees: PackedTrees[] = [];
  /** The column and the gain of each split, and how many splits there were after each round. */
  readonly #splits = { columns: [] as number[], gains: [] as number[], ends: [0] };

  constructor(schema: Schema, baseline: Float64Array) {
    this.#start = { schema, baseline };
  }

  add(trees: readonly Tree[]): void {
    const { columns, gains, ends } = this.#splits;
    for (const tree of trees) {
      this.#trees.push(packTree(tree, "value"));
      for (let node = 0; node < tree.kinds.length; node++) {
        if (tree.kinds[node] === LEAF) continue;
        columns.push(tree.columns[node]);
        gains.push(gainAt(tree, node));
      }
    }
    ends.push(gains.length);
  }

  upTo(round: number, heldOutLosses: readonly number[] = []): BoostedState {
    const { schema, baseline } = this.#start;
    const { columns, gains, ends } = this.#splits;
    const totals = new Float64Array(schema.width);
    for (let at = 0; at < ends[round]; at++) totals[columns[at]] += gains[at];
    const trees = joinTrees(this.#trees.slice(0, round * baseline.length));
    const validationScore = Float64Array.from(heldOutLosses, (loss) => -loss);
    if (![baseline, totals, trees.leafValues, validationScore].every(allFinite)) {
      throw new DataError("The targets or weights are so large that the loss overflows. Divide them by a constant.");
    }
    return {
      schema,
      baseline,
      trees,
      importances: asShares(totals),
      ...(heldOutLosses.length > 0 && { validationScore }),
    };
  }
}
