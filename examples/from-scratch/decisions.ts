// Decisions on top of a model. Each is learnt from answers that rows got while they were held out.

const total = (values: number[]) => values.reduce((a, b) => a + b, 0);

/** Platt's sigmoid, by gradient descent on the log loss. Its targets stop a little short of 0 and 1. */
export function sigmoid(scores: number[], hits: boolean[]): (score: number) => number {
  const positives = hits.filter(Boolean).length;
  const targets = hits.map((hit) => (hit ? (positives + 1) / (positives + 2) : 1 / (hits.length - positives + 2)));
  const rate = 4 / total(scores.map((score) => 1 + score * score));
  let [slope, offset] = [0, 0];
  const curve = (score: number) => 1 / (1 + Math.exp(-(slope * score + offset)));
  for (let round = 0; round < 5000; round++) {
    const errors = scores.map((score, row) => targets[row] - curve(score));
    slope += rate * total(errors.map((error, row) => error * scores[row]));
    offset += rate * total(errors);
  }
  return curve;
}

/** The rising curve's value at each row: pool neighbouring blocks for as long as any two are out of order. */
export function isotonic(scores: number[], hits: boolean[]): number[] {
  const distinct = [...new Set(scores)].sort((a, b) => a - b);
  const blocks = distinct.map((score) => [...scores.keys()].filter((row) => scores[row] === score));
  const share = (block: number[]) => block.filter((row) => hits[row]).length / block.length;
  for (;;) {
    const at = blocks.findIndex((block, at) => at > 0 && share(block) < share(blocks[at - 1]));
    if (at < 0) return scores.map((_, row) => share(blocks.find((block) => block.includes(row)) ?? []));
    blocks.splice(at - 1, 2, [...blocks[at - 1], ...blocks[at]]);
  }
}

/** Tries each score as the threshold. `merit` judges which rows that makes positive. */
export function bestThreshold(scores: number[], merit: (flagged: boolean[]) => number) {
  return [...scores, Infinity]
    .map((threshold) => ({ threshold, merit: merit(scores.map((score) => score >= threshold)) }))
    .reduce((best, next) => (next.merit > best.merit ? next : best));
}

/** A new row is within this many of its spreads of the prediction, with at least the probability `coverage`. */
export function conformalMultiplier(errors: number[], spreads: number[], coverage: number): number {
  const ratios = errors.map((error, row) => Math.abs(error) / spreads[row]).sort((a, b) => a - b);
  return ratios[Math.ceil((ratios.length + 1) * coverage) - 1] ?? Infinity;
}

if (process.argv[1] === import.meta.filename) {
  const scores = [-2, -1.5, -1, -0.5, 0.5, 1, 1.5, 2];
  const defaulted = [false, false, true, false, false, true, true, true];
  const cost = (flagged: boolean[]) => total(flagged.map((flag, row) => (flag === defaulted[row] ? 0 : flag ? 1 : 5)));
  console.log("A score of 1 means", sigmoid(scores, defaulted)(1));
  console.log("The rising curve is", isotonic(scores, defaulted));
  console.log(
    "If a miss costs 5:",
    bestThreshold(scores, (flagged) => -cost(flagged)),
  );
  console.log("75% of errors are within", conformalMultiplier([1, -3, 2, 8, -4], [1, 2, 2, 4, 4], 0.75), "spreads");
}
