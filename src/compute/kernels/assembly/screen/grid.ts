// Rounds rows to a tile's grid, and lays them out in panels.
import { CHEBYSHEV, SQUARED, withGaps } from "../shared/norms";
import { ROUNDER } from "../shared/rounding";
import { grid, order, panels, source } from "./arrays";

/** Pairs of columns: in a row, and in each stage but the last. */
export let pairs: usize = 0;
let stagePairs: usize = 0;
export let lastStage: usize = 0;
export let panelBytes: usize = 0;
export let limit: f64 = 0;
/** How many of the nearest rows matter, or 0 if all within reach do. */
export let k: usize = 0;

export function useShape(pairCount: i32, pairsInStage: i32, stages: i32, stepLimit: f64, nearest: i32): void {
  k = nearest;
  pairs = pairCount;
  stagePairs = pairsInStage;
  lastStage = stages - 1;
  panelBytes = (pairCount + stages) * 32;
  limit = stepLimit;
}

/** Where a row's lane begins. Each stage's 32-bit header, and then its column pairs, follow at intervals of 32 bytes. */
export function laneOf(first: usize, row: i32): usize {
  return first + <usize>(row >> 3) * panelBytes + <usize>(row & 7) * 4;
}

export function stageBytes(): usize {
  return (stagePairs + 1) * 32;
}

/** Whether the last row to be quantised lay beyond the grid. */
export let wasClamped = false;

/** Two columns of a row, in steps from the grid's centre. */
function inSteps(row: usize, pair: usize, scale: v128): v128 {
  return f64x2.mul(f64x2.sub(v128.load(row + pair * 16), v128.load(grid + pair * 32, 16)), scale);
}

/** Writes a row's pairs of columns to its lane, in `order`, and each stage's squared length as its header. */
export function quantise(row: usize, lane: usize): void {
  const scale = v128.load64_splat(grid);
  const highest = f64x2.splat(limit);
  const lowest = f64x2.splat(-limit);
  const rounder = f64x2.splat(ROUNDER);
  let changes = f64x2.splat(0);
  for (let pair: usize = 0; pair < pairs; lane += 32) {
    const header = lane;
    let squares = f64x2.splat(0);
    for (const end = min(pair + stagePairs, pairs); pair < end; pair++, lane += 32) {
      const steps = inline.always(inSteps(row, load<usize>(order + pair * 4), scale));
      const clamped = f64x2.pmax(f64x2.pmin(steps, highest), lowest);
      const shifted = f64x2.add(clamped, rounder);
      changes = v128.or(changes, v128.xor(steps, clamped));
      const rounded = f64x2.sub(shifted, rounder);
      squares = f64x2.add(squares, f64x2.mul(rounded, rounded));
      v128.store32_lane(lane, v128.shuffle<i16>(shifted, shifted, 0, 4, 0, 4, 0, 4, 0, 4), 0, 32);
    }
    store<i32>(header, <i32>(f64x2.extract_lane(squares, 0) + f64x2.extract_lane(squares, 1)));
  }
  wasClamped = v128.any_true(changes);
}

/** The key, in steps, between a clamped row and the nearest point of the grid's box. */
export function gapToBox(norm: i32, row: usize, clamp: f64): f64 {
  const scale = v128.load64_splat(grid);
  const limits = f64x2.splat(clamp);
  const zero = f64x2.splat(0);
  const signs = f64x2.splat(-0.0);
  let total = zero;
  for (let pair: usize = 0; pair < pairs; pair++) {
    const steps = f64x2.pmin(v128.andnot(inline.always(inSteps(row, pair, scale)), signs), limits);
    total = inline.always(withGaps(norm, total, f64x2.pmax(f64x2.sub(steps, v128.load(grid + pair * 32, 32)), zero)));
  }
  const first = f64x2.extract_lane(total, 0);
  const second = f64x2.extract_lane(total, 1);
  return norm === CHEBYSHEV ? max(first, second) : first + second;
}

/** Writes the least and the greatest of `count` rows where the grid's centres and half-widths will be. */
export function findBox(count: i32): void {
  const box = grid + 16;
  const rowBytes = pairs * 16;
  for (let row = source; row < source + <usize>count * rowBytes; row += rowBytes) {
    for (let at: usize = 0; at < rowBytes; at += 16) {
      const values = v128.load(row + at);
      v128.store(box + 2 * at, row === source ? values : f64x2.pmin(v128.load(box + 2 * at), values));
      v128.store(box + 2 * at, row === source ? values : f64x2.pmax(v128.load(box + 2 * at, 16), values), 16);
    }
  }
}

/** Quantises `count` rows into panels. A row's header is what the stage adds to its score at the start. */
export function packRows(norm: i32, count: i32): void {
  for (let row = 0; row < count; row++) {
    const lane = laneOf(panels, row);
    quantise(source + <usize>row * pairs * 16, lane);
    for (let header = lane; header < lane + panelBytes; header += stageBytes()) {
      store<i32>(header, norm === SQUARED ? load<i32>(header) >> 1 : 0);
    }
  }
}
