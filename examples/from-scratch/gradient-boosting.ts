// Gradient boosting with trees of a fixed depth, on the squared error or, for the classes 0 and 1, the log loss.
type Tree = number | { column: number; threshold: number; left: Tree; right: Tree };
type Example = { row: number[]; gradient: number; hessian: number };
type Options = { rounds: number; depth: number; leastRows: number; rate: number; l2: number; isLogLoss: boolean };

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const sigmoid = (score: number) => 1 / (1 + Math.exp(-score));

function answer(tree: Tree, row: number[]): number {
  return typeof tree === "number" ? tree : answer(row[tree.column] <= tree.threshold ? tree.left : tree.right, row);
}

/** A leaf answers −G / (H + λ), which lowers the loss by about ½G² / (H + λ). The best split lowers it most. */
function grow(examples: Example[], depth: number, options: Options): Tree {
  const G = (some: Example[]) => sum(some.map(({ gradient }) => gradient));
  const H = (some: Example[]) => sum(some.map(({ hessian }) => hessian)) + options.l2;
  const fall = (some: Example[]) => G(some) ** 2 / H(some) / 2;
  let best = { gain: 0, column: -1, threshold: 0, sides: [examples] };
  for (let column = 0; depth > 0 && column < examples[0].row.length; column++) {
    const values = [...new Set(examples.map(({ row }) => row[column]))].sort((a, b) => a - b);
    for (let at = 1; at < values.length; at++) {
      const threshold = (values[at - 1] + values[at]) / 2;
      const sides = [true, false].map((isLeft) => examples.filter(({ row }) => row[column] <= threshold === isLeft));
      if (sides.some(({ length }) => length < options.leastRows)) continue;
      const gain = sum(sides.map(fall)) - fall(examples);
      if (gain > best.gain + 1e-9) best = { gain, column, threshold, sides };
    }
  }
  if (best.column < 0) return -G(examples) / H(examples);
  const [left, right] = best.sides.map((side) => grow(side, depth - 1, options));
  return { column: best.column, threshold: best.threshold, left, right };
}

/** Returns what gives a row's score: its prediction, or its log odds. */
export function gradientBoosting(rows: number[][], targets: number[], options: Options) {
  const mean = sum(targets) / targets.length;
  const start = options.isLogLoss ? Math.log(mean / (1 - mean)) : mean;
  const trees: Tree[] = [];
  const score = (row: number[]) => start + options.rate * sum(trees.map((tree) => answer(tree, row)));
  for (let round = 0; round < options.rounds; round++) {
    const examples = rows.map((row, i) => {
      const guess = options.isLogLoss ? sigmoid(score(row)) : score(row);
      return { row, gradient: guess - targets[i], hessian: options.isLogLoss ? guess * (1 - guess) : 1 };
    });
    trees.push(grow(examples, options.depth, options));
  }
  return score;
}

if (process.argv[1] === import.meta.filename) {
  const rows = [[1], [2], [3], [4], [5], [6]];
  const options = { rounds: 2, depth: 1, leastRows: 1, rate: 0.5, l2: 0, isLogLoss: false };
  console.log(rows.map(gradientBoosting(rows, [1, 2, 6, 10, 11, 30], options)));
}
