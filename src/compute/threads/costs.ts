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

  // Linear algebra.

  // SVMs.

  // Itemsets and graphs: FP-growth for each item of a basket, and PageRank's 20 or so rounds for each node and link.
  basketItem: 2e-4,
  link: 4e-5,
} as const;
