/** The updates that the spanning tree, the centroids and the table's kernel stand for. */
import { agrees } from "../../../compute/twins.js";
import { type Linkage, mergedDistance } from "../linkages.js";

type Update = (ac: number, bc: number, ab: number, a: number, b: number, c: number) => number;

const ASSUMED: Partial<Record<Linkage, Update>> = {
  single: (ac, bc, _ab, _a, _b, _c) => Math.min(ac, bc),
  complete: (ac, bc, _ab, _a, _b, _c) => Math.max(ac, bc),
  average: (ac, bc, _ab, a, b, _c) => (a * ac + b * bc) / (a + b),
  ward: (ac, bc, ab, a, b, c) =>
    Math.sqrt(Math.max(0, ((a + c) * ac ** 2 + (b + c) * bc ** 2 - c * ab ** 2) / (a + b + c))),
};

/** Whether the linkage is one of these, and linkages.ts still has its usual update. */
export function isUsual(linkage: Linkage, ...among: Linkage[]): boolean {
  const assumed = among.includes(linkage) && ASSUMED[linkage];
  return !!assumed && agrees(assumed, (ac, bc, ab, a, b, c) => mergedDistance(linkage, ac, bc, ab, a, b, c));
}
