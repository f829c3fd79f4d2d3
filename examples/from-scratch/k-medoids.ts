// k-medoids by PAM: pick k rows greedily, then swap one for another row while that lowers the total distance.

type Distance = (a: number[], b: number[]) => number;

const euclidean: Distance = (a, b) => Math.sqrt(a.reduce((sum, value, at) => sum + (value - b[at]) ** 2, 0));

/** The sum of each row's distance to its nearest medoid. */
export function cost(rows: number[][], medoids: number[], distance = euclidean): number {
  return rows.reduce((sum, row) => sum + Math.min(...medoids.map((medoid) => distance(row, rows[medoid]))), 0);
}

export function pam(rows: number[][], k: number, distance = euclidean, start: number[] = []) {
  const priced = (medoids: number[]) => ({ medoids, cost: cost(rows, medoids, distance) });
  const cheapest = (choices: number[][]) => choices.map(priced).reduce((a, b) => (b.cost < a.cost ? b : a));
  const others = (medoids: number[]) => [...rows.keys()].filter((row) => !medoids.includes(row));

  let built = start;
  while (built.length < k) built = cheapest(others(built).map((row) => [...built, row])).medoids;

  for (let medoids = built; ; ) {
    const swaps = others(medoids).flatMap((row) => medoids.map((_, at) => medoids.with(at, row)));
    const best = cheapest([medoids, ...swaps]);
    if (best.medoids === medoids) return { ...best, built };
    medoids = best.medoids;
  }
}

if (process.argv[1] === import.meta.filename) {
  console.log(pam([[1], [2], [3], [8], [9], [10], [25]], 2));
}
