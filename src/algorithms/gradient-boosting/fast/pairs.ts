/**
 * Gradients and hessians as whole numbers, so that every sum of them is exact. A sibling's histogram then comes by
 * subtraction with no error, and the order in which threads add rows does not matter.
 *
 * A tree's gradients are scaled until their magnitudes add up to about 2^51. Its hessians get what is left of 51 bits
 * once the lowest are set aside to count rows, so one SIMD addition keeps all three sums.
 */
import { addressOf } from "../../../compute/kernels/copy.js";
import type { Loss } from "../losses.js";
import type { Plan, Space } from "./space.js";

const SUM_BITS = 51;
/** A block of rows stays in the cache through the passes that work out its pairs. */
const BLOCK_PAIRS = 16_384;
const LEAST_BLOCK_ROWS = 64;
/** Sums smaller than this are taken to be this, which keeps the scales finite. */
const SMALLEST_SUM = 2 ** -900;

/** What 1 in a rounded pair stands for. */
export interface Units {
  readonly gradient: number;
  readonly hessian: number;
  /** A rounded hessian is multiplied by this power of two, which is above any count. */
  readonly shift: number;
}

/** Works out one shard's weighted pairs, and notes how large they are. */
export function findPairs(plan: Plan, space: Space, loss: Loss, shard: number): void {
  const { rows, outputs, shardStarts } = plan;
  const { kernel, targets, scores, pairs, weights, magnitudes } = space;
  const blockRows = Math.max(Math.floor(BLOCK_PAIRS / outputs), LEAST_BLOCK_ROWS);
  magnitudes.fill(0, 2 * shard * outputs, 2 * (shard + 1) * outputs);
  for (let start = shardStarts[shard]; start < shardStarts[shard + 1]; start += blockRows) {
    const end = Math.min(start + blockRows, shardStarts[shard + 1]);
    for (let at = start; loss.needsPowers && at < scores.length; at += rows) {
      kernel.putPowers(addressOf(scores, at), end - start, addressOf(pairs, 2 * at));
    }
    loss.derivatives({ rows, outputs, targets, scores, pairs }, start, end);
    for (let output = 0; output < outputs; output++) {
      const sums = addressOf(magnitudes, 2 * (shard * outputs + output));
      kernel.weigh(addressOf(pairs, 2 * (output * rows + start)), end - start, addressOf(weights, start), sums);
    }
  }
}

/** They are powers of two, so scaling by them is exact. */
export function unitsOf({ outputs, shardStarts, trainingRows }: Plan, { magnitudes }: Space, output: number): Units {
  const unit = (lane: number) => {
    let total = SMALLEST_SUM;
    for (let shard = 0; shard < shardStarts.length - 2; shard++)
      total += magnitudes[2 * (shard * outputs + output) + lane];
    return 2 ** (Math.ceil(Math.log2(total)) - SUM_BITS);
  };
  return { gradient: unit(0), hessian: unit(1), shift: 2 ** (32 - Math.clz32(trainingRows)) };
}

export function roundPairs(plan: Plan, space: Space, output: number, shard: number): void {
  const { gradient, hessian, shift } = unitsOf(plan, space, output);
  const [start, end] = [plan.shardStarts[shard], plan.shardStarts[shard + 1]];
  const first = addressOf(space.pairs, 2 * (output * plan.rows + start));
  space.kernel.round(first, end - start, 1 / gradient, 1 / (hessian * shift), shift);
}
