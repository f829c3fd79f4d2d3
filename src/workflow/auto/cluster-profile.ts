/** Each cluster's size and typical row, in the file's own units, gathered batch by batch. */
import { addMoments, type Moments, noMoments } from "../../compute/moments.js";
import { isCoded } from "../../data/column.js";
import { DataError, quote } from "../../data/errors.js";
import { type Features, rowCount, toTable } from "../../data/frame.js";
import { checkLength } from "../../data/input.js";
import type { Label } from "../../data/labels.js";
import { matrix } from "../../data/matrix.js";
import { isSparse } from "../../data/sparse.js";
import type { Table } from "../../data/table.js";
import { indices } from "../../data/vector.js";
import type { Figure } from "../../data/working.js";
import { dateText } from "./column-summary.js";

export interface ClusterSummary {
  /** -1 for noise. */
  readonly cluster: number;
  readonly size: number;
  /** The mean of each number and the commonest value of each category. */
  readonly profile: Readonly<Record<string, Figure>>;
  /** For each category: the share of the cluster's rows that have that commonest value. */
  readonly shares: Readonly<Record<string, number>>;
}

/** The size and typical row of each cluster, given each row's. Noise, if there is any, comes last. */
export function clusterProfiles(X: Features, labels: ArrayLike<number>): ClusterSummary[] {
  const isCluster = (label: number) => Number.isInteger(label) && label >= -1;
  if (typeof labels?.length !== "number" || !Array.from(labels).every(isCluster))
    throw new DataError(`labels must be each row's cluster, a whole number from -1, not ${quote(labels)}.`);
  checkLength("labels", labels.length, rowCount(X));
  const clusters = Int32Array.from(labels);
  const profile = new ClusterProfile(clustersAmong(clusters));
  profile.add(clusters, isSparse(X) ? undefined : toTable(X));
  return profile.clusters;
}

export function clustersAmong(labels: Int32Array): number {
  return labels.reduce((count, label) => Math.max(count, label + 1), 0);
}

export class ClusterProfile {
  /** Noise comes first, so a cluster's place is its label + 1. */
  readonly #sizes: Float64Array;
  readonly #columns = new Map<string, { isDate: boolean; moments: Moments } | Map<Label, number>[]>();

  constructor(clusters: number) {
    this.#sizes = new Float64Array(clusters + 1);
  }

  add(labels: Int32Array, features?: Table): void {
    const places = labels.map((label) => label + 1);
    for (const place of places) this.#sizes[place]++;
    for (const column of features?.columns.filter(({ type }) => type !== "text") ?? []) {
      const earlier = this.#columns.get(column.name);
      if (isCoded(column)) {
        const counts = Array.isArray(earlier) ? earlier : Array.from(this.#sizes, () => new Map<Label, number>());
        for (const [row, code] of column.codes.entries()) {
          if (code >= 0)
            counts[places[row]].set(column.levels[code], (counts[places[row]].get(column.levels[code]) ?? 0) + 1);
        }
        this.#columns.set(column.name, counts);
      } else {
        const before = earlier && "moments" in earlier ? earlier.moments : noMoments(this.#sizes.length, 1);
        const moments = addMoments(before, matrix(places.length, 1, column.values), undefined, places);
        this.#columns.set(column.name, { isDate: column.type === "date", moments });
      }
    }
  }

  get names(): string[] {
    return [...this.#columns.keys()];
  }

  get clusters(): ClusterSummary[] {
    const places = [...indices(this.#sizes.length).subarray(1), ...(this.#sizes[0] > 0 ? [0] : [])];
    return places.map((place) => {
      const profile = this.names.map((name) => [name, this.#typical(name, place)]);
      const size = this.#sizes[place];
      const shares = [...this.#columns].flatMap(([name, column]) => {
        const found = Array.isArray(column) ? commonest(column[place]) : undefined;
        return found ? [[name, found[1] / size]] : [];
      });
      return { cluster: place - 1, size, profile: Object.fromEntries(profile), shares: Object.fromEntries(shares) };
    });
  }

  #typical(name: string, place: number): Figure {
    const column = this.#columns.get(name);
    if (Array.isArray(column)) return commonest(column[place])?.[0] ?? null;
    if (!column?.moments.weights.data[place]) return null;
    const mean = column.moments.means.data[place];
    return column.isDate ? dateText(mean) : mean;
  }
}

function commonest(counts: ReadonlyMap<Label, number>): [value: Label, count: number] | undefined {
  return [...counts].sort((a, b) => b[1] - a[1])[0];
}
