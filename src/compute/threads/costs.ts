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

  // Linear algebra.

  // SVMs.

  // Itemsets and graphs.
} as const;
