// All that a pass may do to held rows. They are one module so that they can share a private memory.
export { addMixtures, products, rankUpdate, subtractFromRows } from "./products";
export { denseAdd, denseDot, sparseAdd, sparseDot, square, tileAdd, tileDots } from "./row-algebra";
export { roughUpdate } from "./shared/rough-update";
export { gather, spread } from "./sparse-products";
