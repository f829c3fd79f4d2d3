import { pack } from "../../src/data/packing.js";
import { checksumOf } from "../../src/data/saving.js";
import { generator } from "../support/data.js";

export const signsOf = (y) => y.map((label) => 2 * label - 1);
export const mapCells = (X, change) => X.map((row) => row.map(change));
export const scoresOf = (model, X) => (model.decisionFunction ? model.decisionFunction(X) : model.predict(X));

/** The rows with all but about `share` of their cells set to 0. */
export function thinned(X, share) {
  const { uniform } = generator(9);
  return mapCells(X, (value) => (uniform() < share ? value : 0));
}

/** The saved form of a model whose state was changed, with a checksum to match. */
export function forged(model, change) {
  const state = structuredClone(model.state);
  change(state);
  const packed = pack(state);
  return { ...model.toJSON(), state: packed, checksum: checksumOf(model.kind, packed) };
}
