import { toFrame, toRows } from "orebody";
import { output, shapleyValues } from "../../examples/from-scratch/shapley.ts";
import { generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";

/** Records with gaps, categories and an interaction, with a quantity, two classes and three. */
export function loans({ rows = 200, seed = 1, gaps = 0.1 } = {}) {
  const { uniform, normal, below } = generator(seed);
  const orGap = (value) => (uniform() < gaps ? null : value);
  const amount = [];
  const X = Array.from({ length: rows }, () => {
    const [income, debts, age, town, job] = [normal(), normal(), 20 + below(40), below(7), below(3)];
    amount.push(Math.sin(2 * income) + debts * (job - 1) + (town % 3) - 1 + (age - 40) / 30 + 0.2 * normal());
    return { income: orGap(income), debts: orGap(debts), age, town: orGap(`t${town}`), job: orGap(`j${job}`) };
  });
  const grade = amount.map((value) => (value < -0.6 ? "c" : value < 0.6 ? "b" : "a"));
  return { X, amount, repaid: amount.map((value) => (value > 0 ? "yes" : "no")), grade };
}

/** Rows as a model with this schema numbers them: NaN for a gap or an unseen category. */
export function coded(X, { columns }) {
  if (!Array.isArray(X)) return toRows(toFrame(X));
  const codeOf = (cell, levels) => (cell === null ? Number.NaN : levels ? levels.indexOf(cell) : cell);
  return X.map((row) => columns.map(({ name, levels }) => codeOf(row[name], levels)));
}

/** A stored tree in the form of the plain version. `playerOf` names the user's column behind each of the tree's. */
export function plainTree(tree, playerOf, valueAt, node = 0) {
  const { kinds, columns, thresholds, gapBranches, firstChild, subsets, weights } = tree;
  if (kinds[node] === 0) return { value: valueAt(node) };
  const branches = [];
  for (let child = firstChild[node]; child < firstChild[node + 1]; child++) {
    branches.push({ weight: weights[child], tree: plainTree(tree, playerOf, valueAt, child) });
  }
  const threshold = thresholds[node];
  const branchOf = (row) => {
    const cell = row[columns[node]];
    if (Number.isNaN(cell) || (kinds[node] > 1 && cell < 0))
      return gapBranches[node] < 0 ? undefined : gapBranches[node];
    if (kinds[node] === 1) return Number(cell > threshold);
    return kinds[node] === 3
      ? cell
      : Number(!subsets.subarray(threshold + 1, threshold + 1 + subsets[threshold]).includes(cell));
  };
  return { column: playerOf(columns[node]), branchOf, branches };
}

/** A forest's packed trees, read independently of the library, as stored trees with each leaf's answers. */
export function forestTrees({ trees: packed, schema, classes }) {
  const next = Object.fromEntries(Object.entries(packed).map(([name, values]) => [name, Array.from(values).reverse()]));
  const takeWeight = () => {
    const byte = next.leafWeights.pop();
    return byte < 128 ? byte : byte - 128 + 128 * takeWeight();
  };
  const take = (name, count) => Array.from({ length: count }, () => next[name].pop());
  const trees = [];
  while (next.nodes.length > 0) {
    const tree = { kinds: [], columns: [], thresholds: [], gapBranches: [], firstChild: [], weights: [], answers: [] };
    const subsets = [];
    let end = 1;
    for (let node = 0; node < end; node++) {
      const code = next.nodes.pop();
      tree.firstChild[node] = end;
      if (code === 0) {
        const codes = classes ? take("leafClasses", next.leafClasses.pop()) : [0];
        const shares = classes && codes.length === 1 ? [1] : take("leafValues", codes.length);
        tree.answers[node] = Object.fromEntries(codes.map((label, at) => [label, shares[at]]));
        [tree.kinds[node], tree.weights[node]] = [0, takeWeight()];
        continue;
      }
      end += 2;
      [tree.columns[node], tree.gapBranches[node]] = [(code - 1) >> 1, (code - 1) & 1];
      const isSubset = Boolean(schema.columns?.[tree.columns[node]].levels);
      [tree.kinds[node], tree.thresholds[node]] = isSubset ? [2, subsets.length] : [1, next.thresholds.pop()];
      if (isSubset) subsets.push(...take("subsets", next.subsets.at(-1) + 1));
    }
    tree.firstChild[end] = end;
    for (let node = end - 1; node >= 0; node--) {
      tree.weights[node] ??= tree.weights[tree.firstChild[node]] + tree.weights[tree.firstChild[node] + 1];
    }
    trees.push({ ...tree, subsets: Int32Array.from(subsets) });
  }
  return trees;
}

/** Against every subset of the players, for the sum of these plain trees. */
export function expectBruteForce({ base, values, features }, trees, rows, offset = 0) {
  const outputOf = (row) => (known) => trees.reduce((total, tree) => total + output(tree, row, known), offset);
  expectClose(base, outputOf(rows[0])([]), 1e-11, 1);
  expectClose(
    values,
    rows.map((row) => shapleyValues(features, outputOf(row))),
    1e-11,
    1,
  );
}

export const totalsOf = ({ base, values }) => toRows(values).map((row) => row.reduce((a, b) => a + b, base));
