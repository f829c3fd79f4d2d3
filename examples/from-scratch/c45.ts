// The heart of C4.5: grow a tree by gain ratio. It leaves out missing values, small-branch limits and pruning.
type Example = { row: (number | string)[]; label: string };
type Tree = string | { column: number; threshold?: number; branches: Map<string, Tree> };

const entropy = (sizes: number[], total = sizes.reduce((sum, size) => sum + size)) =>
  sizes.reduce((sum, size) => sum - (size / total) * Math.log2(size / total), 0);

function groupBy(examples: Example[], keyOf: (example: Example) => string): Map<string, Example[]> {
  const groups = new Map<string, Example[]>();
  for (const example of examples) groups.set(keyOf(example), [...(groups.get(keyOf(example)) ?? []), example]);
  return groups;
}

const classesIn = (examples: Example[]) => [...groupBy(examples, ({ label }) => label).values()];
const classEntropy = (examples: Example[]) => entropy(classesIn(examples).map(({ length }) => length));
const branchOf = (value: number | string, threshold?: number) =>
  String(threshold === undefined ? value : +value > threshold);

function trySplit(examples: Example[], column: number, threshold?: number) {
  const groups = groupBy(examples, ({ row }) => branchOf(row[column], threshold));
  const parts = [...groups.values()];
  const after = parts.reduce((sum, part) => sum + (part.length / examples.length) * classEntropy(part), 0);
  return {
    column,
    threshold,
    groups,
    gain: classEntropy(examples) - after,
    information: entropy(parts.map(({ length }) => length)),
  };
}

/** A category splits by value. A number splits at its best cut, and pays for having had many to choose from. */
function splitsOf(examples: Example[], column: number) {
  const values = [...new Set(examples.map(({ row }) => row[column]))];
  if (values.length === 1) return [];
  if (typeof values[0] === "string") return [trySplit(examples, column)];
  const cuts = values
    .map(Number)
    .sort((a, b) => a - b)
    .slice(0, -1);
  const best = cuts.map((cut) => trySplit(examples, column, cut)).reduce((a, b) => (b.gain > a.gain + 1e-6 ? b : a));
  const gain = best.gain - Math.log2(cuts.length) / examples.length;
  return gain > 1e-6 ? [{ ...best, gain }] : [];
}

export function c45(examples: Example[]): Tree {
  const splits = examples[0].row.flatMap((_, column) => splitsOf(examples, column));
  const averageGain = splits.reduce((sum, { gain }) => sum + gain, 0) / splits.length;
  const competing = splits.filter(({ gain }) => gain > 1e-6 && gain >= averageGain - 1e-3);
  if (competing.length === 0) {
    return classesIn(examples).sort((a, b) => b.length - a.length || (a[0].label < b[0].label ? -1 : 1))[0][0].label;
  }
  const { column, threshold, groups } = competing.reduce((a, b) =>
    b.gain / b.information > a.gain / a.information + 1e-6 ? b : a,
  );
  return { column, threshold, branches: new Map([...groups].map(([branch, part]) => [branch, c45(part)])) };
}

export function classify(tree: Tree | undefined, row: Example["row"]): string | undefined {
  return typeof tree === "object" ? classify(tree.branches.get(branchOf(row[tree.column], tree.threshold)), row) : tree;
}

if (process.argv[1] === import.meta.filename) {
  const days = ["clear 24 yes", "clear 19 yes", "clear 7 no", "clear 9 no", "rain 23 no", "rain 20 no", "rain 22 no"];
  const examples = days.map((day) => day.split(" ")).map(([sky, degrees, label]) => ({ row: [sky, +degrees], label }));
  console.dir(c45(examples), { depth: null });
}
