import { COUNT, FIELDS, FROM, TO } from "./fp-nodes.js";

/** Items in rising order, with a count for each. */
export interface Extensions {
  readonly items: number[];
  readonly counts: number[];
}

/** Runs of `members`, each with a weight: the records from `first` up to `end`. */
export interface Runs {
  readonly members: Int32Array;
  readonly records: Int32Array;
  readonly first: number;
  readonly end: number;
}

/** Clearing counts in bulk is about this many times quicker than visiting them one by one. */
const BULK_SPEEDUP = 32;

/** Counts items in time that depends on how many it meets, not on how many there are. */
export class Tally {
  readonly #counts: Int32Array;

  constructor(items: number) {
    this.#counts = new Int32Array(items);
  }

  /** The items whose runs weigh at least `minCount`. All of them must be below `bound`. */
  frequentIn(runs: Runs, bound: number, minCount: number): Extensions {
    const { members, records, end } = runs;
    const tally = this.#counts;
    const items: number[] = [];
    let visits = 0;
    for (let run = runs.first; run < end; run += FIELDS) {
      const to = records[run + TO];
      const weight = records[run + COUNT];
      visits += to - records[run + FROM];
      for (let at = records[run + FROM]; at < to; at++) {
        const item = members[at];
        const count = tally[item] + weight;
        tally[item] = count;
        // Just past the threshold, in one comparison that is nearly always false.
        if ((count - minCount) >>> 0 < weight) items.push(item);
      }
    }
    if (items.length > 1) items.sort((a, b) => a - b);
    const counts = items.map((item) => tally[item]);
    if (visits * BULK_SPEEDUP >= bound) tally.fill(0, 0, bound);
    else this.#clear(runs);
    return { items, counts };
  }

  #clear({ members, records, first, end }: Runs): void {
    for (let run = first; run < end; run += FIELDS) {
      for (let at = records[run + FROM]; at < records[run + TO]; at++) this.#counts[members[at]] = 0;
    }
  }
}
