/** The linkages: how far apart two clusters are, given how far apart their rows are. */

export const LINKAGES = {
  single: "the least distance between their rows",
  complete: "the greatest distance between their rows",
  average: "the mean distance between their rows",
  ward: "the root of twice the squared error that merging them would add",
};

export type Linkage = keyof typeof LINKAGES;

/**
 * Lance and Williams's update. When clusters a and b merge, it gives their distance to a third, c, from the three
 * distances and the three sizes before the merge. An edited line runs as written, on the table of all pairs.
 */
export function mergedDistance(linkage: Linkage, ac: number, bc: number, ab: number, a: number, b: number, c: number) {
  switch (linkage) {
    case "single":
      return Math.min(ac, bc);
    case "complete":
      return Math.max(ac, bc);
    case "average":
      return (a * ac + b * bc) / (a + b);
    case "ward": {
      // Rounding decides between equal distances, and this order of operations follows SciPy's.
      const share = 1 / (a + b + c);
      const square = (a + c) * share * ac * ac + (b + c) * share * bc * bc - c * share * ab * ab;
      return square > 0 ? Math.sqrt(square) : 0;
    }
  }
}

/** The clusters that are left. Each goes by the number of its last row. */
export interface Clusters {
  distance(a: number, b: number): number;
  /** In a tie it is the favourite, or else the lowest. */
  nearest(cluster: number, favourite?: number): number;
  /** `gone` is the lower of the two. */
  merge(gone: number, kept: number): void;
}

/** The rows that a growing spanning tree has not reached. */
export interface Outsiders {
  /** Takes a row into the tree, and returns the outsider that is now nearest to it: the lowest in a tie. */
  admit(row: number): number;
  /** From an outsider to the tree. */
  distance(row: number): number;
}
