// Logistic regression by gradient descent. Each class has weights, the last of which is its intercept.

const dot = (a: number[], b: number[]) => a.reduce((sum, value, i) => sum + value * b[i], 0);

/** The labels are 0 to `classes` - 1. Of two classes, the first keeps a score of 0. */
export function logisticRegression(points: number[][], labels: number[], classes: number, C = 1, l1Ratio = 0) {
  const rows = points.map((point) => [...point, 1]);
  const weights = Array.from({ length: classes }, () => rows[0].map(() => 0));
  const predictProba = (point: number[]) => {
    const odds = weights.map((plane) => Math.exp(dot(plane, [...point, 1])));
    return odds.map((value) => value / odds.reduce((a, b) => a + b));
  };
  // The slope changes no faster than this, so a step of its inverse never overshoots.
  const step = 1 / (1 + (C * rows.reduce((sum, row) => sum + dot(row, row), 0)) / 2);
  for (let moved = Infinity; moved > 1e-10; ) {
    const errors = points.map((point, i) => predictProba(point).map((p, label) => p - Number(label === labels[i])));
    moved = 0;
    for (let label = classes === 2 ? 1 : 0; label < classes; label++) {
      weights[label] = weights[label].map((weight, j) => {
        const isPenalised = Number(j < points[0].length);
        const slope = C * rows.reduce((sum, row, i) => sum + errors[i][label] * row[j], 0);
        const free = weight - step * (slope + isPenalised * (1 - l1Ratio) * weight);
        const next = Math.sign(free) * Math.max(Math.abs(free) - step * isPenalised * l1Ratio, 0);
        moved = Math.max(moved, Math.abs(next - weight));
        return next;
      });
    }
  }
  return { weights, predictProba };
}

if (process.argv[1] === import.meta.filename) {
  const hours = [1, 1, 1, 1, 3, 3, 3, 3].map((value) => [value]);
  const { weights, predictProba } = logisticRegression(hours, [0, 0, 0, 1, 0, 1, 1, 1], 2);
  console.log({ weights: weights[1], afterFourHours: predictProba([4]) });
}
