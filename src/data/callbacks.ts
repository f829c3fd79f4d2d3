/** A user's function may use the library itself, while the work that called it is still holding scratch memory. */

let depth = 0;

/** How many such functions are running, one inside another. Each depth has its own scratch memory. */
export const callbackDepth = (): number => depth;

/** The same function, which leaves its caller's scratch memory alone. */
export function asCallback<Args extends unknown[], Result>(run: (...args: Args) => Result): (...args: Args) => Result {
  return (...args) => {
    depth++;
    try {
      return run(...args);
    } finally {
      depth--;
    }
  };
}
