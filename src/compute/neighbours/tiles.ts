/**
 * Brute force, a tile of rows at a time. The screen rules out nearly every pair in 16-bit integers, and float64 judges
 * the rest. A tile holds rows that lie close together and has a grid of its own, so offsets and wide columns do not
 * blunt the screen, and a tile that is wholly out of reach costs a query next to nothing.
 */
import { type Matrix, matrix } from "../../data/matrix.js";
import { argMax, indices } from "../../data/vector.js";
import { boxOf, CHEBYSHEV, denseKey, keyToBox, type Norm } from "../geometry/norms.js";
import type { KeyFunction } from "../geometry/space.js";
import { FINISHED, measure, offerCopies, type Search } from "./collector.js";
import { type Cuts, END, homesOf, LEAF, NODE_SIZE, partition, RIGHT, START } from "./partition.js";
import {
  PANEL_ROWS,
  quantiseTile,
  rowOfHit,
  Screen,
  type Screening,
  slotOfHit,
  tileWords,
  widestFirst,
} from "./screen.js";

/** The cuts lead a query to its home: a leaf, and so the tile that is likeliest to hold its neighbours. */
export interface Tiles extends Cuts, Screening {
  readonly kind: "tiles";
  readonly points: Matrix;
  /** The rows, tile by tile. Tile t has those from `starts[t]` to `starts[t + 1]`. */
  readonly order: Int32Array;
  readonly starts: Int32Array;
  /** Where each tile is in `words`. A tile of identical rows needs no screen, and takes no room. */
  readonly offsets: Int32Array;
  readonly words: Int32Array;
  /** Two rows for each tile: the least value of each column, and the greatest. */
  readonly boxes: Matrix;
  readonly tileOfLeaf: Int32Array;
}

/** Larger tiles share out the cost of rounding each query to the grid, and smaller ones are more often skipped. */
const TILE_ROWS = 1024;
/** A row this many times farther from the middle of its tile than most would coarsen the grid for them all. */
const STRAY_FACTOR = 8;
const MIDDLE_SAMPLE = 5;

export function buildTiles(norm: Norm, points: Matrix): Tiles {
  const guide = partition(points, indices(points.rows), TILE_ROWS);
  const tileOfLeaf = new Int32Array(guide.cuts.length);
  const order = new Int32Array(points.rows);
  const [starts, offsets] = [[0], [0]];
  // Strays are gathered and tiled again. At most half the rows stray each time.
  for (let parts = guide; parts.order.length > 0; ) {
    const strays: number[] = [];
    for (let node = 0, at = 0; node < parts.cuts.length; node++, at += NODE_SIZE) {
      if (parts.nodes[at + RIGHT] > LEAF) continue;
      const tile = starts.length - 1;
      const leaf = parts.order.subarray(parts.nodes[at + START], parts.nodes[at + END]);
      const { rows, identical } = withoutStrays(points, leaf, strays);
      if (parts === guide) tileOfLeaf[node] = tile;
      order.set(rows.sort(), starts[tile]);
      starts.push(starts[tile] + rows.length);
      offsets.push(offsets[tile] + (identical ? 0 : tileWords(points.cols, rows.length)));
    }
    parts = partition(points, new Int32Array(strays), TILE_ROWS);
  }
  const screening = { norm, columns: widestFirst(points) };
  const words = new Int32Array(offsets[offsets.length - 1]);
  const boxes = matrix(2 * (starts.length - 1), points.cols);
  for (let tile = 0; tile < starts.length - 1; tile++) {
    const rows = order.subarray(starts[tile], starts[tile + 1]);
    const box = boxOf(points, rows);
    boxes.data.set(box, tile * box.length);
    if (offsets[tile] < offsets[tile + 1]) quantiseTile(screening, points, rows, box, words.subarray(offsets[tile]));
  }
  return {
    kind: "tiles",
    ...screening,
    points,
    order,
    starts: new Int32Array(starts),
    offsets: new Int32Array(offsets),
    words,
    boxes,
    nodes: guide.nodes,
    cuts: guide.cuts,
    tileOfLeaf,
  };
}

export function tileSearch(key: KeyFunction, tiles: Tiles, queries: Matrix): Search {
  const { norm, order, starts, offsets, words } = tiles;
  return (batch, collector) => {
    const homes = homesOf(tiles, queries, batch).map((leaf) => tiles.tileOfLeaf[leaf]);
    const screen = new Screen(tiles, queries, batch, TILE_ROWS);

    /** Shows some rows of a tile to the queries that are at home in it, or else to all the others. */
    const visit = (tile: number, atHome: boolean, from: number, to: number) => {
      const [start, end] = [starts[tile], starts[tile + 1]];
      const areCopies = offsets[tile] === offsets[tile + 1];
      if (areCopies && from > 0) return;
      for (let slot = 0; slot < batch.length; slot++) {
        if ((homes[slot] === tile) !== atHome || collector.reach[slot] === FINISHED) continue;
        if (collector.skipsGroup?.(slot, tile, start, end)) continue;
        if (areCopies) offerCopies(collector, slot, order, start, end, key(batch[slot], order[start]));
        else screen.enter(slot, collector.reach[slot]);
      }
      const hits = screen.candidates(words, offsets[tile], from, Math.min(to, end - start));
      for (let at = 0; at < hits.length; at++) {
        const slot = slotOfHit(hits[at]);
        measure(key, collector, slot, batch[slot], order[start + from + rowOfHit(hits[at])]);
      }
    };

    // A query's reach starts wide and shrinks fast, so its first tile comes in slices of growing size.
    for (const tile of new Set(homes)) {
      const size = starts[tile + 1] - starts[tile];
      for (let from = 0, to = PANEL_ROWS; from < size; from = to, to *= 3) visit(tile, true, from, to);
    }
    const box = boxOf(queries, batch);
    let reach = collector.reach[argMax(collector.reach)];
    for (let tile = 0; tile < starts.length - 1; tile++) {
      if (keyToBox(norm, box, 0, queries.cols, tiles.boxes, tile) > reach) continue;
      visit(tile, false, 0, TILE_ROWS);
      reach = collector.reach[argMax(collector.reach)];
    }
  };
}

/** The rows that belong together in a tile. The rest are added to `strays`. */
function withoutStrays(
  { cols, data }: Matrix,
  leaf: Int32Array,
  strays: number[],
): { rows: Int32Array; identical: boolean } {
  const sample = new Float64Array(MIDDLE_SAMPLE);
  const middle = new Float64Array(cols).map((_, column) => {
    for (let at = 0; at < MIDDLE_SAMPLE; at++) {
      sample[at] = data[leaf[Math.floor((at * leaf.length) / MIDDLE_SAMPLE)] * cols + column];
    }
    return sample.sort()[MIDDLE_SAMPLE >> 1];
  });
  const radii = new Float64Array(leaf.length);
  for (let at = 0; at < leaf.length; at++) radii[at] = denseKey(CHEBYSHEV, data, leaf[at] * cols, middle, 0, cols);
  const limit = STRAY_FACTOR * radii.toSorted()[leaf.length >> 1];
  for (let at = 0; at < leaf.length; at++) if (radii[at] > limit) strays.push(leaf[at]);
  return { rows: leaf.filter((_, at) => radii[at] <= limit), identical: limit === 0 };
}
