/**
 * One tree on several threads. Large nodes are split a level at a time, and what is left is grown as whole subtrees,
 * side by side. A node's split depends on its rows alone, so the tree is the one that a single thread grows.
 */
export interface SharedGrowth<Node> {
  rowsOf(node: Node): number;
  /** A subtree has at most this share of the rows, so that no thread is left long with the last one. */
  readonly subtreeShare: number;
  /** Splits each node once, and returns their children. */
  splitEach(nodes: Node[]): Node[];
  growEach(subtrees: Node[]): void;
}

export function growTogether<Node>(root: Node, { rowsOf, subtreeShare, splitEach, growEach }: SharedGrowth<Node>) {
  const largestFirst = (nodes: Node[]) => nodes.sort((a, b) => rowsOf(b) - rowsOf(a));
  const small: Node[] = [];
  for (let large = [root]; large.length > 0; ) {
    const children = splitEach(largestFirst(large));
    large = [];
    for (const child of children) (rowsOf(child) > subtreeShare * rowsOf(root) ? large : small).push(child);
  }
  growEach(largestFirst(small));
}
