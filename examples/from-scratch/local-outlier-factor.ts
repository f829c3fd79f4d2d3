// Local outlier factor: compare how crowded a row's surroundings are with how crowded its neighbours' are.

type Distance = (a: number[], b: number[]) => number;
type Neighbour = { row: number; distance: number };

const euclidean: Distance = (a, b) =>
  Math.sqrt(a.reduce((sum, value, at) => sum + (value - b[at]) * (value - b[at]), 0));
const mean = (values: number[]) => values.reduce((sum, value) => sum + value) / values.length;

/** The rows' factors, and the function that gives a new row's. A row with k copies makes its neighbours' infinite. */
export function localOutlierFactor(rows: number[][], k: number, distance = euclidean) {
  const nearest = (values: number[], self?: number): Neighbour[] =>
    rows
      .map((other, row) => ({ row, distance: distance(values, other) }))
      .filter(({ row }) => row !== self)
      .sort((a, b) => a.distance - b.distance)
      .slice(0, k);

  const neighbours = rows.map(nearest);
  const kDistances = neighbours.map((near) => near[k - 1].distance);
  const density = (near: Neighbour[]) => 1 / mean(near.map(({ row, distance }) => Math.max(kDistances[row], distance)));
  const densities = neighbours.map(density);
  const factor = (near: Neighbour[]) => mean(near.map(({ row }) => densities[row])) / density(near);
  return { factors: neighbours.map(factor), factorOf: (values: number[]) => factor(nearest(values)) };
}

if (process.argv[1] === import.meta.filename) {
  console.log(localOutlierFactor([[1], [2], [3], [4], [10]], 2).factors);
}
