/** What a saved DBSCAN model must hold. */
import * as v from "valibot";
import { hasRanges, savedSearch } from "../../compute/neighbours/search-model.js";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { integer, real } from "../../data/options.js";
import { allWithin, savedFloats, savedInts } from "../../data/saved-parts.js";
import { DbscanModel } from "./model.js";
import { type DbscanState, NOISE } from "./neighbourhoods.js";

export function formats(): ModelFormat[] {
  const options = { eps: real({ min: 0 }), minSamples: integer({ min: 1 }) };
  const state = v.pipe(
    savedSearch({ ...options, ranges: v.optional(savedFloats), labels: savedInts, cores: savedInts }),
    v.check((saved) => hasRanges(saved), "the columns' ranges do not suit the metric"),
    v.check((saved) => hasClusters(saved), "the labels do not match the core points"),
  );
  return [modelFormat("dbscan", state, (saved) => new DbscanModel(saved))];
}

function hasClusters({ labels, cores, rows }: DbscanState): boolean {
  const isValidCore = (core: number, at: number) => labels[core] > NOISE && (at === 0 || core > cores[at - 1]);
  return cores.length === rows.rows && cores.every(isValidCore) && allWithin(labels, NOISE, cores.length);
}
