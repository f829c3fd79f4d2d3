// All that a pass may do to held rows. They are one module so that they can share a private memory.
export { products, subtractFromRows } from "./products";
export { rankUpdate } from "./shared/rank-update";
export { roughUpdate } from "./shared/rough-update";
export { denseAdd, denseDot, sparseAdd, sparseDot, square, tileAdd, tileDots } from "./shared/rows";
export { addMixtures, spread } from "./shared/transposed-products";
export { gather } from "./sparse-products";
