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

  // Linear algebra: a multiplication in a dense product; a dense cell and a sparse entry in a pass of AᵀA times a panel;
  // and an eigenproblem, for each unit of its size cubed. These also choose between Lanczos and the full solver.
  blockProduct: 1 / 7e6,
  panelCell: 1 / 6e5,
  panelEntry: 1 / 3e5,
  eigenCube: 1 / 4e6,

  // SVMs.

  // Itemsets and graphs.
} as const;
