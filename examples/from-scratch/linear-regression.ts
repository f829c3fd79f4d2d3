// Least squares, ridge, the lasso and the elastic net, by moving one coefficient at a time to its best value.

const mean = (values: number[]) => values.reduce((a, b) => a + b) / values.length;

/** Minimises mean(error²) / 2 + lasso × Σ |w| + ridge × Σ w² / 2. */
export function linearRegression(points: number[][], targets: number[], lasso = 0, ridge = 0) {
  const centres = points[0].map((_, j) => mean(points.map((point) => point[j])));
  const columns = centres.map((centre, j) => points.map((point) => point[j] - centre));
  const coef = centres.map(() => 0);
  let errors = targets.map((target) => target - mean(targets));
  for (let moved = Infinity; moved > 1e-12; ) {
    moved = 0;
    for (const [j, column] of columns.entries()) {
      const pull = mean(column.map((x, i) => x * (errors[i] + coef[j] * x)));
      const curvature = mean(column.map((x) => x * x)) + ridge;
      const best = Math.abs(pull) > lasso ? (pull - Math.sign(pull) * lasso) / curvature : 0;
      errors = errors.map((error, i) => error - (best - coef[j]) * column[i]);
      moved = Math.max(moved, Math.abs(best - coef[j]));
      coef[j] = best;
    }
  }
  return { coef, intercept: coef.reduce((rest, weight, j) => rest - weight * centres[j], mean(targets)) };
}

if (process.argv[1] === import.meta.filename) {
  const points = [[1], [2], [3], [4]];
  const targets = [4, 4, 6, 10];
  console.log({ leastSquares: linearRegression(points, targets), lasso: linearRegression(points, targets, 1) });
}
