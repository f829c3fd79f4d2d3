// For rows that one thread holds. Only what its callers use is listed, since each function adds to a bundle.
import { exp } from "./shared/exp";

export { denseAddScaled, denseDot, sparseAdd, sparseDot } from "./shared/rows";

/** Replaces each value, none of them positive, by its exponential. It may run one past the end. */
export function exponentiate(values: usize, count: i32): void {
  for (const end = values + <usize>count * 8; values < end; values += 16) {
    v128.store(values, inline.always(exp(v128.load(values))));
  }
}
