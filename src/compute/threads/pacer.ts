/**
 * Where threads pass work to and fro every few microseconds, sharing may or may not pay: that depends on how far apart
 * the cores are, and on what else they are doing. So both ways are timed now and then. Results never depend on it.
 */

/** A longer step has pieces that are worth sharing on any machine. */
const SURELY_SHARED_MS = 5;
/** In each cycle, the last two steps go the other way. The first of them only moves the data between caches. */
const CYCLE = 16;
const TRIAL = 2;

/** Returns what runs each of a series of like steps, and tells it whether to work `alone`. */
export function pacer(): <Result>(step: (alone: boolean) => Result) => Result {
  let [prefersAlone, usualMs, count] = [false, Infinity, CYCLE / 2];
  return (step) => {
    const place = count++ % CYCLE;
    const isTrial = place >= CYCLE - TRIAL && (prefersAlone || usualMs < SURELY_SHARED_MS);
    const start = performance.now();
    const result = step(prefersAlone !== isTrial);
    const ms = performance.now() - start;
    if (!isTrial) usualMs = usualMs === Infinity || place === 1 ? ms : (usualMs + ms) / 2;
    else if (place === CYCLE - 1 && ms < usualMs) prefersAlone = !prefersAlone;
    return result;
  };
}
