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

  // SVMs. Fitting: a row of a dual problem, a pair of its rows, and each cell of that pair; a stored cell in linearSvm.
  svmRow: 1e-3,
  svmPair: 5e-7,
  svmPairCell: 4e-8,
  linearSvmCell: 2e-5,
  // Scoring a query: a support vector, each of its cells, and each term of a machine.
  supportVector: 5e-6,
  supportVectorCell: 2e-7,
  svmTerm: 1e-6,

  // Itemsets and graphs.
} as const;
