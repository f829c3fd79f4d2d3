/**
 * The pool gives chunks to whichever thread is free, but a piece's histograms and rows are in the cache of the thread
 * that had it last. So a chunk stands for any one piece not yet taken, and each thread tries its own share first.
 */

/** Each piece's mark has a cache line of its own, which then stays with its usual thread. */
export const MARK_WORDS = 16;

/** Returns what takes one of `pieces`. It must be called once for each, with a `stamp` that the marks have not held. */
export function pieceTaker(marks: Int32Array, thread: number, threads: number) {
  let [knownStamp, next] = [0, 0];
  return (pieces: number, stamp: number): number => {
    if (stamp !== knownStamp) next = Math.floor((thread * pieces) / threads);
    knownStamp = stamp;
    while (Atomics.exchange(marks, (next % pieces) * MARK_WORDS, stamp) === stamp) next++;
    return next++ % pieces;
  };
}
