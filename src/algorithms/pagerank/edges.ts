/** The door for edges: checks them, and turns names into numbers. */
import { type Name, Numbering } from "../../compute/numbering.js";
import { DataError, OptionError, quote } from "../../data/errors.js";
import { isA } from "../../data/realms.js";

export type EdgeRow<N extends Name> = readonly [from: N, to: N, weight?: number];

export interface EdgeColumns<N extends Name> {
  readonly from: ArrayLike<N>;
  readonly to: ArrayLike<N>;
  readonly weight?: ArrayLike<number>;
}

export type Edges<N extends Name = Name> = readonly EdgeRow<N>[] | readonly (readonly N[])[] | EdgeColumns<N>;

export interface NumberedEdges<N extends Name> {
  readonly nodes: readonly N[];
  /** Places in `nodes`. */
  readonly from: Int32Array;
  readonly to: Int32Array;
  readonly weight?: Float64Array;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);
}

export function numberEdges<N extends Name>(edges: Edges<N>, firstNodes: ArrayLike<N>): NumberedEdges<N> {
  const columns = Array.isArray(edges) ? columnsOf<N>(edges) : checkColumns(edges as EdgeColumns<N>);
  const count = columns.from.length;
  const numbering = new Numbering<N>(firstNodes.length + 2 * count);
  for (let at = 0; at < firstNodes.length; at++) {
    if (numbering.numberOf(firstNodes[at]) >= 0) continue;
    throw new OptionError(`graph: nodes must be strings or numbers, not ${quote(firstNodes[at])}.`, "nodes");
  }
  const weight = columns.weight && checkWeights(columns.weight);
  const [from, to] = [new Int32Array(count), new Int32Array(count)];
  for (let row = 0; row < count; row++) {
    from[row] = numbering.numberOf(columns.from[row]);
    to[row] = numbering.numberOf(columns.to[row]);
    if (from[row] < 0) throw edgeError(row, `starts at ${quote(columns.from[row])}. Nodes are strings or numbers`);
    if (to[row] < 0) throw edgeError(row, `ends at ${quote(columns.to[row])}. Nodes are strings or numbers`);
  }
  return { nodes: numbering.names, from, to, weight };
}

function columnsOf<N extends Name>(rows: readonly EdgeRow<N>[]): EdgeColumns<N> {
  const [from, to] = [new Array<N>(rows.length), new Array<N>(rows.length)];
  let weight: number[] | undefined;
  for (let row = 0; row < rows.length; row++) {
    const edge = rows[row];
    if (!isList(edge) || edge.length < 2 || edge.length > 3) {
      throw edgeError(row, "is not [from, to] or [from, to, weight]");
    }
    from[row] = edge[0];
    to[row] = edge[1];
    if (edge[2] === undefined) continue;
    weight ??= new Array<number>(rows.length).fill(1);
    weight[row] = edge[2];
  }
  return { from, to, weight };
}

function checkColumns<N extends Name>(columns: EdgeColumns<N>): EdgeColumns<N> {
  if (!isList(columns?.from) || !isList(columns.to)) {
    const forms = "an array of [from, to, weight?] or the columns { from, to, weight? }";
    throw new DataError(`Edges must be ${forms}, not ${quote(columns)}.`);
  }
  const { from, to, weight = from, ...others } = columns;
  const [unknown] = Object.keys(others);
  if (unknown !== undefined) throw new DataError(`Edges have the columns from, to and weight, not ${quote(unknown)}.`);
  if (to.length !== from.length || !isList(weight) || weight.length !== from.length) {
    throw new DataError(`The edges' columns must be arrays of one length, and from has ${from.length} values.`);
  }
  return columns;
}

/** Undefined if they are all 1, which lets the sweeps skip them. */
function checkWeights(given: ArrayLike<number>): Float64Array | undefined {
  let allOne = true;
  for (let row = 0; row < given.length; row++) {
    const weight = given[row];
    if (!(Number.isFinite(weight) && weight >= 0)) {
      throw edgeError(row, `has the weight ${quote(weight)}. Weights are finite numbers, and not negative`);
    }
    allOne &&= weight === 1;
  }
  if (allOne) return undefined;
  return isA(given, Float64Array) ? given : new Float64Array(given);
}

function edgeError(row: number, problem: string): DataError {
  return new DataError(`The edge at index ${row} ${problem}.`, { row });
}
