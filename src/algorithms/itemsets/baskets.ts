/** The door for baskets: items become ranks, 0 for the most frequent, and those too rare to matter are dropped. */
import { compareNames, type Name, Numbering } from "../../compute/numbering.js";
import { DataError, quote } from "../../data/errors.js";

/** Arrays, Sets or typed arrays of items. */
export type Baskets<I extends Name = Name> = Iterable<Iterable<I>>;

/** List i is `members` from `starts[i]` up to `starts[i + 1]`. */
export interface Lists {
  readonly starts: Int32Array;
  readonly members: Int32Array;
}

export interface RankedBaskets<I extends Name = Name> {
  readonly basketCount: number;
  readonly minCount: number;
  /** The frequent items by rank, with ties in the order of their names, and then the rest. */
  readonly items: readonly I[];
  readonly itemCounts: Int32Array;
  /** The items below this rank are in at least `minCount` baskets. */
  readonly frequentItems: number;
  /** Each basket's frequent items, rarest first. */
  readonly contents: Lists;
}

export function rankBaskets<I extends Name>(
  given: Baskets<I>,
  minCountFor: (basketCount: number) => number,
): RankedBaskets<I> {
  const { names, counts, numbered } = numberItems(checkBaskets(given));
  const basketCount = numbered.starts.length - 1;
  const minCount = minCountFor(basketCount);
  const frequent = [...names.keys()].filter((item) => counts[item] >= minCount);
  const rare = [...names.keys()].filter((item) => counts[item] < minCount);
  frequent.sort((a, b) => counts[b] - counts[a] || compareNames(names[a], names[b]));
  const order = frequent.concat(rare);
  const rankOf = new Int32Array(names.length);
  for (let rank = 0; rank < order.length; rank++) rankOf[order[rank]] = rank;
  const contents = inOrderOfRank(numbered, rankOf, frequent.length);
  const [items, itemCounts] = [order.map((item) => names[item]), new Int32Array(order.map((item) => counts[item]))];
  return { basketCount, minCount, items, itemCounts, frequentItems: frequent.length, contents };
}

export function longestBasket({ contents: { starts } }: RankedBaskets): number {
  let longest = 0;
  for (let at = 1; at < starts.length; at++) longest = Math.max(longest, starts[at] - starts[at - 1]);
  return longest;
}

export function isCollection(value: unknown): boolean {
  return typeof value === "object" && value !== null && Symbol.iterator in value;
}

function checkBaskets<I extends Name>(given: Baskets<I>): I[][] {
  if (!isCollection(given)) throw new DataError(`Baskets must be an array of arrays of items, not ${quote(given)}.`);
  const baskets = [...given];
  if (baskets.length === 0) throw new DataError("There are no baskets to mine. Give at least one.");
  for (let row = 0; row < baskets.length; row++) {
    const basket = baskets[row];
    if (Array.isArray(basket)) continue;
    if (!isCollection(basket)) {
      throw new DataError(`The basket at index ${row} is ${quote(basket)}. Each must be an array of items.`, { row });
    }
    baskets[row] = [...basket];
  }
  return baskets as I[][];
}

/** An item that a basket repeats counts once. */
function numberItems<I extends Name>(baskets: readonly I[][]) {
  const mentions = baskets.reduce((total, basket) => total + basket.length, 0);
  const numbering = new Numbering<I>(mentions);
  const [starts, members] = [new Int32Array(baskets.length + 1), new Int32Array(mentions)];
  const [counts, seenUpTo] = [new Int32Array(mentions), new Int32Array(mentions)];
  for (let row = 0, size = 0; row < baskets.length; row++) {
    const basket = baskets[row];
    for (let at = 0; at < basket.length; at++) {
      const item = numbering.numberOf(basket[at]);
      if (item < 0) {
        const problem = `holds ${quote(basket[at])}. Items are strings or finite numbers; leave out missing ones`;
        throw new DataError(`The basket at index ${row} ${problem}.`, { row });
      }
      if (seenUpTo[item] > row) continue;
      seenUpTo[item] = row + 1;
      counts[item]++;
      members[size++] = item;
    }
    starts[row + 1] = size;
  }
  return { names: numbering.names, counts, numbered: { starts, members } };
}

/** Up to this length, counting the rarer items beside each is quicker than sorting, since it has no jumps to mispredict. */
const SHORT_BASKET = 24;

/** Each basket's ranks below `count`, highest first. It writes over the lists that it is given. */
function inOrderOfRank({ starts, members }: Lists, rankOf: Int32Array, count: number): Lists {
  const ranks = new Int32Array(rankOf.length + 1);
  let size = 0;
  for (let basket = 1, from = 0; basket < starts.length; basket++) {
    let length = 0;
    for (const end = starts[basket]; from < end; from++) {
      ranks[length] = rankOf[members[from]];
      length += +(ranks[length] < count);
    }
    if (length > SHORT_BASKET) members.set(ranks.subarray(0, length).sort().reverse(), size);
    else {
      for (let at = 0; at < length; at++) {
        const rank = ranks[at];
        let place = size;
        for (let other = 0; other < length; other++) place += +(ranks[other] > rank);
        members[place] = rank;
      }
    }
    size += length;
    starts[basket] = size;
  }
  return { starts, members: members.subarray(0, size) };
}
