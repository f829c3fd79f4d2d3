/** The linkages: how far apart two clusters are, given how far apart their rows are. */

export interface LinkageRule {
  readonly meaning: string;
  /**
   * Lance and Williams's update. When a and b merge, it gives their distance to a third cluster c from the three
   * distances and the three sizes before the merge.
   */
  merged(ac: number, bc: number, ab: number, a: number, b: number, c: number): number;
}

/** Single linkage needs no table, so its formula serves only the working. Nor does Ward's, on many rows. */
export const LINKAGES = {
  single: { meaning: "the least distance between their rows", merged: (ac, bc) => Math.min(ac, bc) },
  complete: { meaning: "the greatest distance between their rows", merged: (ac, bc) => Math.max(ac, bc) },
  average: {
    meaning: "the mean distance between their rows",
    merged: (ac, bc, _, a, b) => (a * ac + b * bc) / (a + b),
  },
  ward: {
    meaning: "the root of twice the squared error that merging them would add",
    merged(ac, bc, ab, a, b, c) {
      // Rounding decides between equal distances, and in this order of operations it decides as in SciPy.
      const share = 1 / (a + b + c);
      return Math.sqrt(Math.max(0, (a + c) * share * ac * ac + (b + c) * share * bc * bc - c * share * ab * ab));
    },
  },
} satisfies Record<string, LinkageRule>;

export type Linkage = keyof typeof LINKAGES;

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
