// A bound on the distance between each row and each centre. compute/centres/rivals.ts has the reasoning.
import {
  ceilings,
  centreRows,
  centres,
  floors,
  highest,
  labels,
  list,
  narrowed,
  nearest,
  norms,
  panel,
  rowNorms,
  travel,
} from "./arrays";
import { DOWN, errorOf, gather, scatter, scoresOf } from "./lanes";

/** Of the rows that `keepContested` last kept, with their own centres. */
let rivals = 0;

export function rivalCount(): i32 {
  return rivals;
}

/** Keeps in `list` the rows that have a rival, and returns how many. */
export function keepContested(count: i32, width: i32): i32 {
  let kept = 0;
  let total = 0;
  for (let at = 0; at < count; at++) {
    const row = load<usize>(list + at * 4);
    const ceiling = inline.always(ceilingOf(row));
    let cleared = 0;
    for (let centre = 0; centre < width; centre += 4) {
      cleared += popcnt(i32x4.bitmask(f32x4.gt(inline.always(floorsOf(row, centre, width)), ceiling)));
    }
    store<usize>(list + kept * 4, row);
    kept += <i32>(width - cleared > 1);
    total += width - cleared > 1 ? width - cleared : 0;
  }
  rivals = total;
  return kept;
}

/** It is infinite for a row that has no centre yet, whatever lies before `travel`. */
function ceilingOf(row: usize): v128 {
  return f32x4.splat(load<f32>(ceilings + row * 4) + load<f32>(travel + load<i32>(labels + row * 4) * 4));
}

function floorsOf(row: usize, centre: i32, width: i32): v128 {
  return f32x4.sub(v128.load(floors + (row * width + centre) * 4), v128.load(travel + centre * 4));
}

/** As `denseScores`, but a centre that is no rival gets the score that its floor stands for. */
export function scoreRivals(count: i32, width: i32, words: i32, error: f32): void {
  const rowBytes = <usize>words * 4;
  for (let at = 0; at < ((count + 3) & ~3); at++) {
    const row = load<usize>(list + at * 4);
    const cells = narrowed + row * rowBytes;
    const unit = v128.load32_splat(cells + rowBytes - 8);
    const norm = v128.load32_splat(cells + rowBytes - 4);
    const ofSquare = inline.always(errorOf(norm, error));
    const ceiling = inline.always(ceilingOf(row));
    const own = inline.always(scoresOf(at, 0, width));
    v128.store32_lane(rowNorms + at * 4, norm, 0);
    let end = panel;
    for (
      let centre = 0, four = i32x4(0, 1, 2, 3);
      centre < width;
      centre += 4, four = i32x4.add(four, i32x4.splat(4))
    ) {
      const floor = inline.always(floorsOf(row, centre, width));
      inline.always(scatter(own, i32x4.shl(four, 3), f32x4.add(f32x4.mul(floor, floor), ofSquare)));
      for (let lanes = i32x4.bitmask(f32x4.gt(floor, ceiling)) ^ 15; lanes !== 0; lanes &= lanes - 1, end += 4) {
        store<i32>(end, centre + ctz(lanes));
      }
    }
    v128.store(end, v128.load32_splat(panel));
    for (let listed = panel; listed < end; listed += 16) {
      const four = v128.load(listed);
      const products = f32x4.convert_i32x4_s(inline.always(productsWith(cells, rowBytes, four)));
      const units = inline.always(gather(centreRows + <usize>width * strideOf(rowBytes), listed));
      const squares = f32x4.add(inline.always(gather(norms, listed)), norm);
      inline.always(scatter(own, i32x4.shl(four, 3), f32x4.add(f32x4.mul(f32x4.mul(products, units), unit), squares)));
    }
  }
}

/** Takes the listed rows' floors from their scores, and their ceilings from `nearestTwo` and their `nearest`. */
export function keepBounds(count: i32, clusters: i32, error: f32): void {
  const width = (clusters + 3) & ~3;
  const down = f32x4.splat(DOWN);
  for (let at = 0; at < count; at += 4) {
    const ofSquare = inline.always(errorOf(v128.load(rowNorms + at * 4), error));
    const rows = v128.load(list + at * 4);
    const firsts = i32x4.mul(rows, i32x4.splat(width));
    const first = inline.always(scoresOf(at, 0, width));
    for (let centre = 0; centre < clusters; centre++) {
      const root = f32x4.sqrt(f32x4.sub(v128.load(first + centre * 32), ofSquare));
      const floor = f32x4.mul(f32x4.add(root, v128.load32_splat(travel + centre * 4)), down);
      inline.always(scatter(floors + centre * 4, firsts, floor));
    }
    const root = f32x4.div(f32x4.sqrt(v128.load(highest + at * 4)), down);
    const travelled = f32x4.mul(inline.always(gather(travel, nearest + at * 4)), down);
    inline.always(scatter(ceilings, rows, f32x4.sub(root, travelled)));
  }
}

/** Copies the centres to `centreRows`, each in one run with zeros after it. Their units follow them all. */
export function unpackCentres(width: usize, words: usize): void {
  const stride = strideOf(words * 4);
  memory.fill(centreRows, 0, width * stride);
  for (let centre: usize = 0; centre < width; centre++) {
    let from = centres + ((centre & ~3) * words + (centre & 3)) * 4;
    for (let to = centreRows + centre * stride, end = to + words * 4 - 8; to < end; to += 4, from += 16) {
      store<i32>(to, load<i32>(from));
    }
    store<f32>(centreRows + width * stride + centre * 4, load<f32>(from));
  }
}

function strideOf(rowBytes: usize): usize {
  return (rowBytes + 15) & ~15;
}

function productsWith(cells: usize, rowBytes: usize, four: v128): v128 {
  const starts = i32x4.add(
    i32x4.mul(four, i32x4.splat(<i32>strideOf(rowBytes))),
    i32x4.splat(<i32>(centreRows - cells)),
  );
  const first = <usize>i32x4.extract_lane(starts, 0);
  const second = <usize>i32x4.extract_lane(starts, 1);
  const third = <usize>i32x4.extract_lane(starts, 2);
  const fourth = <usize>i32x4.extract_lane(starts, 3);
  let a = i32x4.splat(0);
  let b = a;
  let c = a;
  let d = a;
  for (const end = cells + rowBytes - 8; cells < end; cells += 16) {
    const eight = v128.load(cells);
    a = i32x4.add(a, i32x4.dot_i16x8_s(eight, v128.load(cells + first)));
    b = i32x4.add(b, i32x4.dot_i16x8_s(eight, v128.load(cells + second)));
    c = i32x4.add(c, i32x4.dot_i16x8_s(eight, v128.load(cells + third)));
    d = i32x4.add(d, i32x4.dot_i16x8_s(eight, v128.load(cells + fourth)));
  }
  const ab = i32x4.add(i32x4.shuffle(a, b, 0, 4, 1, 5), i32x4.shuffle(a, b, 2, 6, 3, 7));
  const cd = i32x4.add(i32x4.shuffle(c, d, 0, 4, 1, 5), i32x4.shuffle(c, d, 2, 6, 3, 7));
  return i32x4.add(v128.shuffle<f64>(ab, cd, 0, 2), v128.shuffle<f64>(ab, cd, 1, 3));
}
