/**
 * What a leaf should answer, and what a split is worth. If rows whose gradients and hessians add up to G and H all have
 * their scores moved by v, the loss changes by about Gv + ½Hv², and the penalty adds ½λv².
 *
 * A kernel has a copy of the gain, with which it ranks the columns. Edit these freely: it is used only while it agrees.
 */

export interface Terms {
  /** λ */
  readonly l2: number;
  /** The values that monotonic constraints leave open to this node. */
  readonly low: number;
  readonly high: number;
}

/** Newton's step, −G / (H + λ). */
export function bestValue(G: number, H: number, { l2, low, high }: Terms): number {
  const value = -G / (H + l2);
  return value < low ? low : value > high ? high : value;
}

/** How far the loss falls at the best value. Within bounds, that is ½G² / (H + λ). */
export function fall(G: number, H: number, terms: Terms): number {
  const value = bestValue(G, H, terms);
  return -value * (G + ((H + terms.l2) * value) / 2);
}

/** How much further the loss falls with two leaves than with one. */
export function gain(leftG: number, leftH: number, rightG: number, rightH: number, terms: Terms): number {
  return fall(leftG, leftH, terms) + fall(rightG, rightH, terms) - fall(leftG + rightG, leftH + rightH, terms);
}
