// Shapley values in their plainest form: what knowing a column adds to the output, averaged over every order in which
// the columns could become known. This tries all 2ⁿ sets of columns, so it suits only a few.

export type Tree<Row> =
  | { value: number }
  /** `branchOf` gives undefined for a row that is shared among the branches. `weight` is that of the training rows. */
  | { column: string; branchOf(row: Row): number | undefined; branches: { weight: number; tree: Tree<Row> }[] };

/** The tree's output when only some columns are known. At any other, the row goes as the training rows did. */
export function output<Row>(tree: Tree<Row>, row: Row, known: string[]): number {
  if ("value" in tree) return tree.value;
  const branch = known.includes(tree.column) ? tree.branchOf(row) : undefined;
  if (branch !== undefined) return output(tree.branches[branch].tree, row, known);
  const total = tree.branches.reduce((sum, { weight }) => sum + weight, 0);
  return tree.branches.reduce((sum, below) => sum + (below.weight / total) * output(below.tree, row, known), 0);
}

export function shapleyValues(columns: string[], outputKnowing: (known: string[]) => number): number[] {
  const factorial = (n: number): number => (n < 2 ? 1 : n * factorial(n - 1));
  const subsets = (items: string[]) =>
    items.reduce<string[][]>((sets, item) => sets.flatMap((set) => [set, [...set, item]]), [[]]);
  return columns.map((column) => {
    const others = columns.filter((other) => other !== column);
    let value = 0;
    for (const before of subsets(others)) {
      // The share of all orders in which just these come before the column.
      const share = (factorial(before.length) * factorial(others.length - before.length)) / factorial(columns.length);
      value += share * (outputKnowing([...before, column]) - outputKnowing(before));
    }
    return value;
  });
}

if (process.argv[1] === import.meta.filename) {
  type Loan = { income: number; debts: number };
  const byDebts: Tree<Loan> = {
    column: "debts",
    branchOf: ({ debts }) => Number(debts > 2),
    branches: [
      { weight: 30, tree: { value: 0.2 } },
      { weight: 10, tree: { value: 0.9 } },
    ],
  };
  const risk: Tree<Loan> = {
    column: "income",
    branchOf: ({ income }) => Number(income > 30),
    branches: [
      { weight: 40, tree: byDebts },
      { weight: 60, tree: { value: 0.05 } },
    ],
  };
  const loan = { income: 22, debts: 4 };
  const [income, debts] = shapleyValues(["income", "debts"], (known) => output(risk, loan, known));
  console.log({ base: output(risk, loan, []), income, debts, total: output(risk, loan, ["income", "debts"]) });
}
