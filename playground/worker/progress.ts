/** Tells the page what a request is waiting for. */
import type { Progress, Reply } from "../protocol.js";

/** The eye follows no faster, and some fits report every row. */
const PAUSE_MS = 100;

/** Announces a stage, with what has been found so far, and gives its `onProgress`. */
export function begin(stage: string, soFar?: Reply): (share: number) => void {
  self.postMessage({ stage, soFar } satisfies Progress);
  let told = performance.now();
  return (share) => {
    if (performance.now() - told < PAUSE_MS) return;
    told = performance.now();
    self.postMessage({ stage, share } satisfies Progress);
  };
}
