/** Speed-ups that assume a formula may run only while it is unedited, so that an edit always runs as written. */
import { Random } from "../data/random.js";

type Formula = (...values: number[]) => number;

const TRIALS = 64;
/** Two ways to write one formula may round differently. */
const ROUNDING = 1e-7;

const verdicts = /* @__PURE__ */ new WeakMap<Formula, boolean>();

/** Whether `formula` gives what its `twin` does, on positive numbers of many sizes. Each twin is tried only once. */
export function agrees(twin: Formula, formula: Formula): boolean {
  if (!verdicts.has(twin)) {
    const random = Random.seeded(0, "twins");
    const trials = Array.from({ length: TRIALS }, (_, trial) =>
      Array.from({ length: twin.length }, () => 10 ** ((trial % 8) - 3 + 2 * random.uniform())),
    );
    const isSame = (values: number[]) =>
      Math.abs(formula(...values) - twin(...values)) <= ROUNDING * Math.abs(twin(...values));
    verdicts.set(twin, trials.every(isSame));
  }
  return verdicts.get(twin) === true;
}
