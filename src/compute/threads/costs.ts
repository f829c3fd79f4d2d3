/**
 * What a unit of each kind of work takes on one core, in milliseconds, as measured with bench/. An estimate decides
 * whether threads are worth their start, so it need only be roughly right. Where it also cuts rows into chunks, changing
 * it changes the last digits of their sums.
 */
export const COST = {
  // Mixtures: a row under a component, and each cell of its factor.
  density: 8e-6,
  densityCell: 1e-6,

  // Trees and ensembles.

  // Distances: neighbours, centres and the silhouette.
  // k-means: a cell of a row against one centre.
  centreCell: 5e-8,
  // A query in a tree, before its columns multiply it; a cell screened, measured in float64, or copied to the threads.
  treeQuery: 1e-4,
  screenedCell: 4e-8,
  measuredCell: 1e-6,
  sharedIndexCell: 3e-6,
  // The silhouette's table: a cell of a product, and a pair's root.
  silhouetteCell: 1e-7,
  silhouettePair: 2e-6,

  // Linear algebra.

  // SVMs.

  // Itemsets and graphs.
} as const;
