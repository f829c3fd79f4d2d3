/**
 * Brute force, a tile of rows at a time. The screen rules out nearly every pair in 16-bit integers, and float64 judges
 * the rest. A tile holds rows that lie close together and has a grid of its own, so offsets and wide columns do not
 * blunt the screen, and a tile that is wholly out of reach costs a query next to nothing.
 */
import { columnOf, type Matrix, matrix, takeMatrixRows } from "../../data/matrix.js";
import { argMax, evenlySpaced, gather, indices } from "../../data/vector.js";
import { boxOf, CHEBYSHEV, denseKey, keyToBox, type Norm } from "../geometry/norms.js";
import type { KeyFunction } from "../geometry/space.js";
import { withRoom } from "../growing.js";
import { FINISHED, measure, offerCopies, type Search } from "./collector.js";
import { type Cuts, END, homesOf, LEAF, NODE_SIZE, partition, RIGHT, START } from "./partition.js";
import { quantiseTile, rowOfHit, Screen, type Screening, slotOfHit, tileWords, widestFirst } from "./screen.js";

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

/** From here on, a box seldom rules a tile out. */
const MANY_COLUMNS = 48;
/** Larger tiles share out the cost of rounding each query to the grid, and smaller ones are more often skipped. */
const tileRowsOf = (cols: number) => (cols < MANY_COLUMNS ? 1024 : 2048);
/** A row this many times farther from the middle of its tile than most would coarsen the grid for them all. */
const STRAY_FACTOR = 8;
const MIDDLE_SAMPLE = 5;
const RADIUS_SAMPLE = 31;

export function buildTiles(norm: Norm, points: Matrix): Tiles {
  const guide = partition(points, indices(points.rows), tileRowsOf(points.cols));
  const tileOfLeaf = new Int32Array(guide.cuts.length);
  const order = new Int32Array(points.rows);
  const screening = { norm, pairs: widestFirst(points) };
  const [starts, offsets, boxes]: number[][] = [[0], [0], []];
  // Room that is never used costs nothing.
  let words: Int32Array = new Int32Array(2 * tileWords(points.cols, points.rows));
  // Strays are gathered and tiled again. About half the rows at most stray each time.
  for (let parts = guide; parts.order.length > 0; ) {
    const strays: number[] = [];
    for (let node = 0, at = 0; node < parts.cuts.length; node++, at += NODE_SIZE) {
      if (parts.nodes[at + RIGHT] > LEAF) continue;
      const tile = starts.length - 1;
      const leaf = parts.order.subarray(parts.nodes[at + START], parts.nodes[at + END]).sort();
      words = withRoom(words, offsets[tile] + tileWords(points.cols, leaf.length));
      const { rows, box, identical } = packTile(screening, points, leaf, strays, words.subarray(offsets[tile]));
      if (parts === guide) tileOfLeaf[node] = tile;
      order.set(rows, starts[tile]);
      starts.push(starts[tile] + rows.length);
      offsets.push(offsets[tile] + (identical ? 0 : tileWords(points.cols, rows.length)));
      for (const corner of box) boxes.push(corner);
    }
    parts = partition(points, new Int32Array(strays), tileRowsOf(points.cols));
  }
  return {
    kind: "tiles",
    ...screening,
    points,
    order,
    starts: new Int32Array(starts),
    offsets: new Int32Array(offsets),
    words: words.subarray(0, offsets.at(-1)),
    boxes: matrix(2 * (starts.length - 1), points.cols, new Float64Array(boxes)),
    nodes: guide.nodes,
    cuts: guide.cuts,
    tileOfLeaf,
  };
}

export function tileSearch(key: KeyFunction, tiles: Tiles, queries: Matrix): Search {
  const { norm, order, starts, offsets, words } = tiles;
  return (batch, collector) => {
    const homes = homesOf(tiles, queries, batch).map((leaf) => tiles.tileOfLeaf[leaf]);
    const screen = new Screen(tiles, queries, batch, tileRowsOf(queries.cols), collector.k);

    /** Shows a tile to the queries that are at home in it, or else to all the others. */
    const visit = (tile: number, atHome: boolean) => {
      const [start, end] = [starts[tile], starts[tile + 1]];
      const areCopies = offsets[tile] === offsets[tile + 1];
      for (let slot = 0; slot < batch.length; slot++) {
        if ((homes[slot] === tile) !== atHome || collector.reach[slot] === FINISHED) continue;
        if (collector.skipsGroup?.(slot, tile, start, end)) continue;
        if (areCopies) offerCopies(collector, slot, order, start, end, key(batch[slot], order[start]));
        else screen.enter(slot, collector.reach[slot]);
      }
      const hits = screen.candidates(words, offsets[tile], end - start);
      for (let at = 0; at < hits.length; at++) {
        const slot = slotOfHit(hits[at]);
        measure(key, collector, slot, batch[slot], order[start + rowOfHit(hits[at])]);
      }
    };

    for (const tile of new Set(homes)) visit(tile, true);
    const box = boxOf(queries, batch);
    let reach = collector.reach[argMax(collector.reach)];
    for (let tile = 0; tile < starts.length - 1; tile++) {
      if (keyToBox(norm, box, 0, queries.cols, tiles.boxes, tile) > reach) continue;
      visit(tile, false);
      reach = collector.reach[argMax(collector.reach)];
    }
  };
}

/** Quantises the rows of a leaf that belong together, unless they are identical. The rest are added to `strays`. */
function packTile(screening: Screening, points: Matrix, leaf: Int32Array, strays: number[], tile: Int32Array) {
  const { cols, data } = points;
  const sample = (size: number) => gather(leaf, evenlySpaced(leaf.length, size));
  const few = takeMatrixRows(points, sample(MIDDLE_SAMPLE));
  const middle = new Float64Array(cols).map((_, column) => medianOf(columnOf(few, column)));
  const radiusOf = (values: Float64Array, row: number) => denseKey(CHEBYSHEV, values, row * cols, middle, 0, cols);
  const limit = STRAY_FACTOR * medianOf(Float64Array.from(sample(RADIUS_SAMPLE), (row) => radiusOf(data, row)));
  const identical = limit === 0;
  const whole = identical ? undefined : quantiseTile(screening, points, leaf, tile);
  if (whole && Math.max(radiusOf(whole, 0), radiusOf(whole, 1)) <= limit) return { rows: leaf, box: whole, identical };
  const kept: number[] = [];
  for (const row of leaf) (radiusOf(data, row) <= limit ? kept : strays).push(row);
  const rows = new Int32Array(kept);
  return {
    rows,
    box: identical ? boxOf(points, rows.subarray(0, 1)) : quantiseTile(screening, points, rows, tile),
    identical,
  };
}

const medianOf = (values: Float64Array) => values.sort()[values.length >> 1];
