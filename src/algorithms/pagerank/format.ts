import * as v from "valibot";
import { savedNames } from "../../compute/numbering.js";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { allWithin, savedFloats } from "../../data/saved-parts.js";
import { Ranking } from "./model.js";

export function formats(): ModelFormat[] {
  const state = v.pipe(
    v.strictObject({ nodes: savedNames(), ranks: savedFloats, changes: savedFloats, converged: v.boolean() }),
    v.check(({ nodes, ranks }) => nodes.length === ranks.length, "there must be a rank for each node"),
    v.check(({ ranks }) => allWithin(ranks, 0, Infinity), "a rank is negative"),
  );
  return [modelFormat("pageRank", state, (checked) => new Ranking(checked))];
}
