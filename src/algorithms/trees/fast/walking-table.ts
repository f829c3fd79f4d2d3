/** Trees in the form that kernels/assembly/walks.ts reads. */
import { LEAF, type Routes, SUBSET, THRESHOLD } from "../tree.js";

export interface WalkingTable {
  /**
   * 16 bytes a node: a threshold, then the byte offsets of its column and of its first child. A leaf leads to itself.
   * For categories the threshold is a NaN, whose low word is the subset's start or else minus the number of children.
   */
  readonly records: Int32Array;
  readonly gapBranches: Int8Array;
  readonly subsets: Int32Array;
  readonly roots: Int32Array;
}

const RECORD_WORDS = 4;
const RECORD_BYTES = 16;
const CELL_BYTES = 8;
const NAN_HIGH_WORD = 0x7ff80000;

export function walkingTable(routes: Routes, roots: Int32Array = Int32Array.of(0)): WalkingTable {
  const { kinds, columns, thresholds, firstChild, subsets } = routes;
  const records = new Int32Array(kinds.length * RECORD_WORDS);
  const floats = new Float64Array(records.buffer);
  const gapBranches = new Int8Array(kinds.length);
  for (let node = 0, at = 0; node < kinds.length; node++, at += RECORD_WORDS) {
    const kind = kinds[node];
    if (kind === LEAF) {
      floats[at >> 1] = Infinity;
      records[at + 3] = node * RECORD_BYTES;
      continue;
    }
    if (kind === THRESHOLD) floats[at >> 1] = thresholds[node];
    else {
      records[at] = kind === SUBSET ? thresholds[node] : firstChild[node] - firstChild[node + 1];
      records[at + 1] = NAN_HIGH_WORD;
    }
    records[at + 2] = columns[node] * CELL_BYTES;
    records[at + 3] = firstChild[node] * RECORD_BYTES;
    gapBranches[node] = routes.gapBranches[node];
  }
  return { records, gapBranches, subsets, roots };
}
