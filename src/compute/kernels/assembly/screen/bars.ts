// The score that a row must stay below to matter to a query, and how it falls as nearer rows are met.
import { CHEBYSHEV, MANHATTAN, SQUARED } from "../shared/norms";
import { admitted, grid, reaches, seekers, slots, source } from "./arrays";
import { gapToBox, k, laneOf, lastStage, limit, pairs, panelBytes, quantise, stageBytes, wasClamped } from "./grid";

/** Far more than float64 can lose in a sum over the columns. */
const SLACK: f64 = 1 + 1e-9;
/** Squares below this may have lost their digits to underflow. */
const UNDERFLOW: f64 = 1e-300;

/** With fewer steps to a unit, a sum of gaps could overflow, and then all rows tie. */
const LEAST_SCALE: f64 = 1e-290;

// An admitted query's record in `seekers`.
/** How far its bars now reach on the grid. */
const RADIUS = 0;
/** How far beyond the k-th nearest row on the grid a row may lie, and yet be among the k nearest in truth. */
const MARGIN = 8;
/** Its squared length by the end of each stage. */
const SQUARES: usize = 16;
const MAX_STAGES = 4;
/** A heap of its k least scores so far, with the greatest on top. */
const LEAST_SCORES: usize = SQUARES + 8 * MAX_STAGES;

/** Keeps in `slots` the queries whose reach touches the grid's box, quantises them into `admitted` and counts them. */
export function admit(norm: i32, count: i32): i32 {
  const scale = load<f64>(grid);
  const cols = <f64>(<i32>pairs) * 2;
  const rounding = norm === SQUARED ? sqrt(cols) : norm === MANHATTAN ? cols : 1;
  let kept = 0;
  for (let at: usize = 0; at < <usize>count; at++) {
    const slot = load<i32>(slots + at * 4);
    const query = source + <usize>slot * pairs * 16;
    let reach = (load<f64>(reaches + at * 8) + UNDERFLOW) * SLACK * scale * (norm === SQUARED ? scale : 1);
    const gap = norm === SQUARED ? inline.always(gapToBox(SQUARED, query, Infinity)) : gapToBox(norm, query, Infinity);
    if (gap > reach) continue;
    const lane = laneOf(admitted, kept);
    const seeker = seekerOf(kept);
    quantise(query, lane);
    if (wasClamped && norm !== CHEBYSHEV) reach -= gap - gapToBox(norm, query, limit);
    let squares: f64 = 0;
    for (let header = lane, to = seeker; header < lane + panelBytes; header += stageBytes(), to += 8) {
      squares += load<i32>(header);
      store<f64>(to, squares, SQUARES);
    }
    const clamping = wasClamped ? lengthOf(norm, gap) : 0;
    store<f64>(seeker, scale > LEAST_SCALE ? 2 * rounding + clamping : Infinity, MARGIN);
    for (let place: usize = 0; place < k; place++) store<i32>(seeker + place * 4, i32.MAX_VALUE, LEAST_SCORES);
    setBars(norm, kept, lengthOf(norm, reach) + rounding);
    store<i32>(slots + <usize>kept * 4, slot);
    kept++;
  }
  for (let spare = kept; spare & 3; spare++) {
    const lane = laneOf(admitted, spare);
    for (let header = lane; header < lane + panelBytes; header += stageBytes()) store<i32>(header, i32.MIN_VALUE);
  }
  return kept;
}

function lengthOf(norm: i32, key: f64): f64 {
  return norm === SQUARED ? sqrt(key) : key;
}

function seekerOf(query: i32): usize {
  return seekers + <usize>query * (LEAST_SCORES + 8 * k);
}

/** A query's headers are its bars: no row within `radius` of it can score that much by the end of the stage. */
function setBars(norm: i32, query: i32, radius: f64): void {
  const lane = inline.always(laneOf(admitted, query));
  let seeker = inline.always(seekerOf(query));
  store<f64>(seeker, radius, RADIUS);
  for (let header = lane; header < lane + panelBytes; header += stageBytes(), seeker += 8) {
    const bar = (norm === SQUARED ? (radius * radius * SLACK - load<f64>(seeker, SQUARES)) / 2 : radius * SLACK) + 2;
    store<i32>(header, bar < i32.MAX_VALUE ? <i32>bar : i32.MAX_VALUE);
  }
}

/** Enters a score among a query's k least, and lowers its bars if the k-th of them allows. */
export function tighten(norm: i32, query: i32, score: i32): void {
  const seeker = inline.always(seekerOf(query));
  const heap = seeker + LEAST_SCORES;
  if (score >= load<i32>(heap)) return;
  let hole: usize = 0;
  for (let child: usize = 1; child < k; child = 2 * hole + 1) {
    child += <usize>(child + 1 < k) & <usize>(load<i32>(heap + child * 4, 4) > load<i32>(heap + child * 4));
    if (load<i32>(heap + child * 4) <= score) break;
    store<i32>(heap + hole * 4, load<i32>(heap + child * 4));
    hole = child;
  }
  store<i32>(heap + hole * 4, score);
  if (load<i32>(heap) === i32.MAX_VALUE) return;
  const kth = <f64>load<i32>(heap);
  const squares = load<f64>(seeker + lastStage * 8, SQUARES);
  // Halving the row's headers lost up to a half in each stage.
  const radius = (norm === SQUARED ? sqrt(2 * kth + squares + MAX_STAGES) : kth) + load<f64>(seeker, MARGIN);
  if (radius < load<f64>(seeker, RADIUS)) setBars(norm, query, radius);
}
