/** -log p(the row's class). Its slope in a class's score is p - 1 for the row's own class, and p for any other. */
import type { Loss } from "../linear/loss.js";
import { positivePart } from "../linear/problem.js";
import { exponentials, weightedLogs } from "./fast/elementary.js";

export interface Examples {
  readonly codes: Int32Array;
  /** C times each row's weight. */
  readonly costs: Float64Array;
  /** Each class's costs. */
  readonly totals: Float64Array;
}

/** Two classes need only one plane. The loss notes its `curvatures` where it is told to. */
export function lossOf(
  examples: Examples,
  planes: number,
  curvatures: Float64Array = new Float64Array(planes * examples.costs.length),
): Loss {
  return planes === 1 ? logLoss(examples, curvatures) : softmaxLoss(examples, planes, curvatures);
}

/** Two classes, where p(the second) = 1 / (1 + e^-score). */
function logLoss({ codes, costs }: Examples, curvatures: Float64Array): Loss {
  return {
    planes: 1,
    curvatures,
    differentiate({ values, start, count }) {
      // The odds of the less likely class are at most 1, so they cannot overflow.
      const { powers: odds, exponentiate } = exponentials(count);
      for (let at = 0; at < count; at++) odds[at] = -Math.abs(values[at]);
      exponentiate();
      let loss = 0;
      for (let at = 0, row = start; at < count; at++, row++) {
        const sign = 2 * codes[row] - 1;
        const margin = sign * values[at];
        const likelier = 1 / (1 + odds[at]);
        const rarer = odds[at] * likelier;
        const shortfall = positivePart(-margin);
        // 1 on the wrong side of the boundary and 0 on the right, without a branch to guess.
        const isWrong = Number(margin < 0);
        loss += costs[row] * shortfall;
        values[at] = -sign * costs[row] * (rarer + isWrong * (likelier - rarer));
        curvatures[row] = costs[row] * likelier * rarer;
        odds[at] += 1;
      }
      return loss + weightedLogs(odds, costs, start, count);
    },
  };
}

/** More classes, where p = e^score / Σ e^score. */
function softmaxLoss({ codes, costs }: Examples, planes: number, curvatures: Float64Array): Loss {
  const rows = costs.length;
  return {
    planes,
    curvatures,
    isRelative: true,
    differentiate({ values, start, count }) {
      const end = planes * count;
      let loss = 0;
      // Taking away each row's highest score changes no probability, and nothing can then overflow.
      const { powers: odds, exponentiate } = exponentials(end);
      for (let first = 0; first < count; first++) {
        let highest = values[first];
        for (let at = first; at < end; at += count) highest = Math.max(highest, values[at]);
        for (let at = first; at < end; at += count) odds[at] = values[at] - highest;
        loss -= costs[start + first] * odds[codes[start + first] * count + first];
      }
      exponentiate();
      for (let first = 0, row = start; first < count; first++, row++) {
        const own = codes[row] * count + first;
        const ownOdds = odds[own];
        odds[own] = 0;
        let rivals = 0;
        for (let at = first; at < end; at += count) rivals += odds[at];
        odds[own] = ownOdds;
        const scale = costs[row] / (ownOdds + rivals);
        for (let at = first, to = row; at < end; at += count, to += rows)
          values[at] = curvatures[to] = scale * odds[at];
        // The rivals' share is 1 - p, with all its digits even where p is nearly 1.
        values[own] = -scale * rivals;
        odds[first] = ownOdds + rivals;
      }
      return loss + weightedLogs(odds, costs, start, count);
    },
  };
}
