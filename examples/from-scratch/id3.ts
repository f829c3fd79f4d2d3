// ID3: split on the category with the greatest information gain, until the rows agree or nothing gains.
type Example = { row: string[]; label: string };
type Tree = { label: string; column?: number; branches?: Map<string, Tree> };

function groupBy(examples: Example[], keyOf: (example: Example) => string): Map<string, Example[]> {
  const groups = new Map<string, Example[]>();
  for (const example of examples) groups.set(keyOf(example), [...(groups.get(keyOf(example)) ?? []), example]);
  return groups;
}

function entropy(examples: Example[]): number {
  const shares = [...groupBy(examples, ({ label }) => label).values()].map(({ length }) => length / examples.length);
  return shares.reduce((sum, share) => sum - share * Math.log2(share), 0);
}

function gain(examples: Example[], column: number): number {
  const parts = [...groupBy(examples, ({ row }) => row[column]).values()];
  return parts.reduce((left, part) => left - (part.length / examples.length) * entropy(part), entropy(examples));
}

export function id3(examples: Example[]): Tree {
  const classes = [...groupBy(examples, ({ label }) => label)];
  const [[label]] = classes.sort(([a, ofA], [b, ofB]) => ofB.length - ofA.length || (a < b ? -1 : 1));
  const gains = examples[0].row.map((_, column) => gain(examples, column));
  const column = gains.findIndex((found) => found > Math.max(...gains) - 1e-6);
  if (gains[column] < 1e-6) return { label };
  const parts = [...groupBy(examples, ({ row }) => row[column])];
  return { label, column, branches: new Map(parts.map(([value, part]) => [value, id3(part)])) };
}

/** A value that no training row here had gets the node's commonest class. */
export function classify({ label, column = 0, branches }: Tree, row: string[]): string {
  const branch = branches?.get(row[column]);
  return branch ? classify(branch, row) : label;
}

if (process.argv[1] === import.meta.filename) {
  const days = ["clear calm yes", "clear strong yes", "cloudy calm yes", "cloudy strong no", "rain calm no"];
  const examples = days.map((day) => day.split(" ")).map(([sky, wind, label]) => ({ row: [sky, wind], label }));
  console.dir(id3(examples), { depth: null });
}
