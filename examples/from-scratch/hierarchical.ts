// Agglomerative clustering: start with every row alone, and merge the two nearest clusters until one is left.

type Distance = (a: number[], b: number[]) => number;
type Linkage = "single" | "complete" | "average" | "ward";

const total = (values: number[]) => values.reduce((sum, value) => sum + value, 0);
const euclidean: Distance = (a, b) => Math.sqrt(total(a.map((value, at) => (value - b[at]) ** 2)));
const centroid = (rows: number[][]) => rows[0].map((_, at) => total(rows.map((row) => row[at])) / rows.length);

/** The distance between two clusters. */
export function link(a: number[][], b: number[][], linkage: Linkage, distance = euclidean): number {
  if (linkage === "ward") {
    return Math.sqrt((2 * a.length * b.length) / (a.length + b.length)) * euclidean(centroid(a), centroid(b));
  }
  const pairs = a.flatMap((one) => b.map((other) => distance(one, other)));
  if (linkage === "single") return Math.min(...pairs);
  return linkage === "complete" ? Math.max(...pairs) : total(pairs) / pairs.length;
}

/** Node i is row i, and node `rows.length + i` is what merge i made. */
export function agglomerate(rows: number[][], linkage: Linkage, distance = euclidean) {
  let clusters = rows.map((row, node) => ({ node, members: [row] }));
  const merges: { children: number[]; height: number }[] = [];
  while (clusters.length > 1) {
    const pairs = clusters.flatMap((a, at) =>
      clusters.slice(at + 1).map((b) => ({ a, b, height: link(a.members, b.members, linkage, distance) })),
    );
    const { a, b, height } = pairs.reduce((best, pair) => (pair.height < best.height ? pair : best));
    const merged = { node: rows.length + merges.length, members: [...a.members, ...b.members] };
    clusters = [...clusters.filter((cluster) => cluster !== a && cluster !== b), merged];
    merges.push({ children: [a.node, b.node], height });
  }
  return merges;
}

if (process.argv[1] === import.meta.filename) {
  console.log(agglomerate([[0], [1], [3], [10], [14]], "average"));
}
