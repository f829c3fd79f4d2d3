import { type Graph, graph } from "../../algorithms/pagerank/graph.js";
import { quote } from "../../data/errors.js";
import { say, setting } from "../../data/message.js";
import { gapMarkers } from "../cells/gaps.js";
import { isNumber, writtenNumber } from "../cells/numbers.js";
import { LIMITS } from "../limits.js";
import type { DecimalMark, FileOptions } from "../options.js";
import type { Reading } from "../reading.js";

export const GRAPH_FORMS = ["edges", "adjacency"] as const;
export type GraphForm = (typeof GRAPH_FORMS)[number];

export interface ReadGraphOptions extends FileOptions {
  /** An edge on each line, or a node and all its neighbours. */
  readonly form?: GraphForm;
  /** Columns, by name or, in a file with no header, counted from "1". */
  readonly source?: string;
  /** The column where each edge ends. */
  readonly target?: string;
  /** By default, the column called weight, or the third of three unnamed ones. False reads no weights. */
  readonly weight?: string | false;
  /** Overrules the file. Edges are directed where neither says. */
  readonly directed?: boolean;
}

/** Collects what a file says of its graph. */
export class EdgeList {
  /** Those that the file lists by themselves, which may have no edge. */
  nodes: string[] = [];
  readonly #from: string[] = [];
  readonly #to: string[] = [];
  readonly #weights: number[] = [];
  readonly #undirected: number[] = [];

  get length(): number {
    return this.#from.length;
  }

  add(from: string, to: string, weight = 1, isUndirected = false): void {
    if (isUndirected) this.#undirected.push(this.length);
    if (weight !== 1 || this.#weights.length > 0) {
      while (this.#weights.length < this.length) this.#weights.push(1);
      this.#weights.push(weight);
    }
    this.#from.push(from);
    this.#to.push(to);
  }

  /** Among directed edges, an undirected one becomes two. */
  finish(directed?: boolean): Graph<string> {
    const [from, to, weights] = [this.#from, this.#to, this.#weights];
    const isUndirected = this.length > 0 && this.#undirected.length === this.length;
    for (const at of directed === undefined && !isUndirected ? this.#undirected : []) {
      if (from[at] !== to[at]) this.add(to[at], from[at], weights[at]);
    }
    const weight = weights.length > 0 ? weights : undefined;
    return graph({ from, to, weight }, { directed: directed ?? !isUndirected, nodes: this.nodes });
  }
}

/** "1" to `size`, for the formats that declare how many nodes there are. */
export function numberedNodes(size: number, reading: Reading, line: number): string[] {
  if (size <= LIMITS.distinctValues) return Array.from({ length: size }, (_, at) => String(at + 1));
  throw reading.beyondLimit(`It declares more than the limit of ${LIMITS.distinctValues} nodes.`, line);
}

/** The position of the node that a cell numbers from 1. */
export function nodeNumber(cell: string | undefined, { nodes }: EdgeList, reading: Reading, line: number): number {
  if (cell && /^\d+$/.test(cell) && Number(cell) >= 1 && Number(cell) <= nodes.length) return Number(cell) - 1;
  throw reading.error(
    `An edge joins two of the nodes 1 to ${nodes.length}, but this one has ${quote(cell ?? "")}.`,
    line,
  );
}

export function weightReader(mark: DecimalMark | undefined, reading: Reading): (cell: string, line: number) => number {
  const gaps = gapMarkers(reading.options);
  return (cell, line) => {
    if (gaps.has(cell)) {
      reading.note(`Edges with no weight, as on line ${line}, weigh 1.`, "no weight");
      return 1;
    }
    const weight = mark === undefined && cell.includes(",") ? Number.NaN : writtenNumber(cell, mark ?? ".");
    if (weight >= 0 && weight < Infinity) return weight;
    const remedy =
      isNumber(cell) && Number.isNaN(weight)
        ? say`Pass ${setting("decimal")}`
        : say`Correct it, or pass ${setting("weight", false)}`;
    throw reading.error(say`A weight is a number from 0 up, not ${quote(cell)}. ${remedy}.`, line);
  };
}
