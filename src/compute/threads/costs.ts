/**
 * What a unit of each kind of work takes on one core, in milliseconds, as measured with bench/. An estimate decides
 * whether threads are worth their start, so it need only be roughly right. Where it also cuts rows into chunks, changing
 * it changes the last digits of their sums.
 */
export const COST = {
  // Mixtures: a row under a component, and each cell of its factor.
  density: 8e-6,
  densityCell: 1e-6,

  // Trees and ensembles: a cell ranked, a cell at one level of a binary tree, and a cell of a whole C4.5 tree.
  rankedCell: 5e-5,
  splitCell: 1e-5,
  c45Cell: 3e-4,
  // A row down a full tree of an ensemble, or one level of a shallow one, and a node copied to the threads.
  walkStep: 5e-6,
  walk: 5e-5,
  sharedNode: 1e-5,
  // A sampled row at one level of an isolation tree.
  isolatedRow: 3e-5,
  // A step of a row's search among a column's thresholds, in a shallow forest.
  rowSetStep: 1e-6,
  // A row at one split and one quadrature point, for its Shapley values.
  shapleyStep: 2e-6,
  // Boosting: a cell put in its bin, and a cell and a bin in one tree.
  binnedCell: 2e-5,
  boostedCell: 2e-6,
  boostedBin: 5e-5,
  // A smaller tree is grown before the threads have passed its first levels to and fro.
  leastSharedTree: 8,

  // Distances: neighbours, centres and the silhouette.
  // k-means: a cell of a row against one centre.
  centreCell: 5e-8,
  // A query in a tree, before its columns multiply it; a cell screened, measured in float64, or copied to the threads.
  treeQuery: 1e-4,
  screenedCell: 4e-8,
  measuredCell: 1e-6,
  sharedIndexCell: 3e-6,
  // DBSCAN's grid: a strip beside a cell, through all three passes.
  gridStrip: 1e-4,
  // A row at one level of a k-d tree that is being built.
  dividedRow: 5e-6,
  // The silhouette's table: a cell of a product, and a pair's root.
  silhouetteCell: 1e-7,
  silhouettePair: 2e-6,

  // Linear algebra: a multiplication in a dense product; a dense cell and a sparse entry in a pass of AᵀA times a panel;
  // and an eigenproblem, for each unit of its size cubed. These also choose between Lanczos and the full solver.
  blockProduct: 1 / 7e6,
  panelCell: 1 / 6e5,
  panelEntry: 1 / 3e5,
  eigenCube: 1 / 4e6,
  // A dense cell, a sparse entry and a row's loss under one plane, in a pass of a linear model.
  planeCell: 1e-6,
  planeEntry: 2e-6,
  planeRow: 2e-5,

  // SVMs. Fitting: a row of a dual problem, a pair of its rows, and each cell of that pair; a stored cell in linearSvm.
  svmRow: 1e-3,
  svmPair: 5e-7,
  svmPairCell: 4e-8,
  linearSvmCell: 2e-5,
  // A shorter column of the kernel is done before another thread has answered.
  leastSharedColumn: 5e-3,
  // Scoring a query: a support vector, each of its cells, and each term of a machine.
  supportVector: 5e-6,
  supportVectorCell: 2e-7,
  svmTerm: 1e-6,

  // Itemsets and graphs: FP-growth for each item of a basket, and PageRank's 20 or so rounds for each node and link.
  basketItem: 2e-4,
  link: 4e-5,
} as const;
