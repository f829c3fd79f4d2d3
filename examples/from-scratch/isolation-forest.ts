// Isolation forest: cut the rows at random, and see how soon each one is left alone.

type Tree = { size: number } | { column: number; threshold: number; left: Tree; right: Tree };

/** c(n): the mean path length in a random tree of n rows. */
const usual = (n: number) => (n <= 2 ? n - 1 : 2 * (Math.log(n - 1) + 0.5772156649015329) - (2 * (n - 1)) / n);

function grow(rows: number[][], levelsLeft: number, random: () => number): Tree {
  const varying = [...rows[0].keys()].filter((column) => rows.some((row) => row[column] !== rows[0][column]));
  if (levelsLeft === 0 || varying.length === 0) return { size: rows.length };
  const column = varying[Math.floor(random() * varying.length)];
  const values = rows.map((row) => row[column]);
  const threshold = Math.min(...values) + random() * (Math.max(...values) - Math.min(...values));
  const side = (isLeft: boolean) =>
    grow(
      rows.filter((row) => row[column] <= threshold === isLeft),
      levelsLeft - 1,
      random,
    );
  return { column, threshold, left: side(true), right: side(false) };
}

function pathLength(tree: Tree, row: number[]): number {
  if ("size" in tree) return usual(tree.size);
  return 1 + pathLength(row[tree.column] <= tree.threshold ? tree.left : tree.right, row);
}

/** Returns the function that scores a row: near 1 for an outlier, and below 0.5 for an ordinary row. */
export function isolationForest(rows: number[][], treeCount = 100, maxSamples = 256, random = Math.random) {
  const size = Math.min(maxSamples, rows.length);
  const trees = Array.from({ length: treeCount }, () => {
    const undrawn = [...rows];
    const sample = Array.from({ length: size }, () => undrawn.splice(Math.floor(random() * undrawn.length), 1)[0]);
    return grow(sample, Math.ceil(Math.log2(size)), random);
  });
  return (row: number[]) =>
    2 ** -(trees.reduce((sum, tree) => sum + pathLength(tree, row), 0) / treeCount / usual(size));
}

if (process.argv[1] === import.meta.filename) {
  const rows = [[1], [2], [3], [4], [5], [6], [7], [50]];
  console.log(rows.map(isolationForest(rows)));
}
