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
const BLOCK_ROWS = 16_384;
/** A leaf's step multiplies its rows' powers. They are renewed from the scores this often, before rounding adds up. */
const POWER_ROUNDS = 10;
/** Sums smaller than this are taken to be this, which keeps the scales finite. */
const SMALLEST_SUM = 2 ** -900;

/** Readies one shard's powers for a round. */
export function findPowers({ rows, shardStarts }: Plan, space: Space, round: number, shard: number): void {
  const { kernel, scores, powers, totals } = space;
  const [start, count] = [shardStarts[shard], shardStarts[shard + 1] - shardStarts[shard]];
  totals.fill(0, start, start + count);
  for (let at = start; at < powers.length; at += rows) {
    if (round % POWER_ROUNDS === 1) kernel.putPowers(addressOf(scores, at), count, addressOf(powers, at));
    if (totals.length > 0) kernel.addTo(addressOf(powers, at), count, addressOf(totals, start));
  }
}

/** Works out one shard's weighted `pairs` for an output, and notes how large they are. */
export function findPairs(
  { rows, outputs, shardStarts }: Plan,
  space: Space,
  loss: Loss,
  output: number,
  shard: number,
) {
  const { kernel, targets, totals, weights, magnitudes, pairs } = space;
  const [scores, powers] = [space.scores.subarray(output * rows), space.powers.subarray(output * rows)];
  const sums = 2 * (shard * outputs + output);
  magnitudes[sums] = magnitudes[sums + 1] = 0;
  for (let start = shardStarts[shard]; start < shardStarts[shard + 1]; start += BLOCK_ROWS) {
    const end = Math.min(start + BLOCK_ROWS, shardStarts[shard + 1]);
    loss.derivatives({ output, outputs, targets, scores, powers, totals, pairs }, start, end);
    kernel.weigh(addressOf(pairs, 2 * start), end - start, addressOf(weights, start), addressOf(magnitudes, sums));
  }
}

/**
 * Writes a new tree's `figures`: what 1 stands for in a rounded gradient and in a rounded hessian; the shift, above any
 * count, that a rounded hessian is multiplied by; and the rules of a cut. The first three are powers of two, so scaling
 * by them is exact.
 */
export function setUnits({ outputs, shardStarts, trainingRows, rules }: Plan, space: Space, output: number): void {
  const unit = (lane: number) => {
    let total = SMALLEST_SUM;
    for (let shard = 0; shard < shardStarts.length - 2; shard++)
      total += space.magnitudes[2 * (shard * outputs + output) + lane];
    return 2 ** (Math.ceil(Math.log2(total)) - SUM_BITS);
  };
  const shift = 2 ** (32 - Math.clz32(trainingRows));
  space.figures.set([unit(0), unit(1), shift, rules.leastRows, rules.leastHessian, rules.l2]);
}

export function roundPairs({ shardStarts }: Plan, { kernel, pairs, figures }: Space, shard: number): void {
  const [gradient, hessian, shift] = figures;
  const [start, end] = [shardStarts[shard], shardStarts[shard + 1]];
  kernel.round(addressOf(pairs, 2 * start), end - start, 1 / gradient, 1 / (hessian * shift), shift);
}
