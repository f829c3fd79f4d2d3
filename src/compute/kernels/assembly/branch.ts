// Shortlists the points of one branch of a k-d tree that may be among a query's k nearest. See neighbours/branch.ts.
export let nodes: usize;
export let cuts: usize;
export let boxes: usize;
export let points: usize;
export let query: usize;
export let best: usize;
export let keys: usize;
export let stack: usize;
export let list: usize;

// The fields of a node, in bytes, and the marks of a leaf, as in neighbours/partition.ts.
const START = 0;
const END = 4;
const RIGHT = 8;
const COLUMN = 12;
const LEAF = 0;
const COPIES = -1;

/** Adds a column to the keys of two neighbouring points. */
function withColumn(keys: v128, value: v128, cell: usize, rowBytes: usize): v128 {
  const gaps = f64x2.sub(value, v128.load64_lane(cell + rowBytes, v128.load64_zero(cell), 1));
  return f64x2.add(keys, f64x2.mul(gaps, gaps));
}

/** Writes the keys of up to 32 points, and returns a bit for each that is within reach. */
function measure(point: usize, count: i32, rowBytes: usize, reach: f64): i32 {
  const reaches = f64x2.splat(reach);
  const from = query;
  let beyond = 0;
  for (let place = 0; place < count; place += 4, point += 4 * rowBytes) {
    let first = f64x2.splat(0);
    let second = first;
    let at: usize = 0;
    do {
      const value = v128.load64_splat(from + at);
      first = inline.always(withColumn(first, value, point + at, rowBytes));
      second = inline.always(withColumn(second, value, point + at + 2 * rowBytes, rowBytes));
      at += 8;
    } while (at < rowBytes);
    v128.store(keys + place * 8, first);
    v128.store(keys + place * 8, second, 16);
    beyond |=
      i32x4.bitmask(v128.shuffle<i32>(f64x2.gt(first, reaches), f64x2.gt(second, reaches), 0, 2, 4, 6)) << place;
  }
  return ~beyond & (-1 >>> (32 - count));
}

function squaredDistanceToBox(box: usize, rowBytes: usize): f64 {
  let key: f64 = 0;
  for (let at: usize = 0; at < rowBytes; at += 8) {
    const value = v128.load64_splat(query + at);
    const nearest = f64x2.pmin(f64x2.pmax(value, v128.load64_splat(box + at)), v128.load64_splat(box + rowBytes + at));
    const gap = f64x2.extract_lane(f64x2.sub(value, nearest), 0);
    key += gap * gap;
  }
  return key;
}

/** Sinks a key through the rising keys from `best` to `end`, with no branch to mispredict. The largest drops out. */
function sink(key: usize, end: usize): void {
  let carried = v128.load64_splat(key);
  for (let at = best; at < end; at += 8) {
    const held = v128.load64_splat(at);
    v128.store64_lane(at, f64x2.pmin(held, carried), 0);
    carried = f64x2.pmax(held, carried);
  }
}

/** Drops the entries beyond reach, and counts the rest. An entry is 16 bytes: a key, then a place. */
function keepWithin(end: usize, reach: f64): i32 {
  let to = list;
  for (let at = list; at < end; at += 16) {
    const within = load<f64>(at) <= reach;
    v128.store(to, v128.load(at));
    to += <usize>within * 16;
  }
  return <i32>((to - list) / 16);
}

/** Lists every point below `root` whose key is within `given` and within `tieFactor` of the k-th best, and counts them. */
export function shortlist(root: i32, cols: i32, given: f64, k: i32, tieFactor: f64): i32 {
  const rowBytes = <usize>cols * 8;
  // Nodes and points keep the whole tree's numbering, so they are addressed from where its arrays would begin.
  const allNodes = nodes - <usize>root * 16;
  const allCuts = cuts - <usize>root * 8;
  const allBoxes = boxes - <usize>root * 2 * rowBytes;
  const allPoints = points - load<usize>(nodes, START) * rowBytes;
  const bestEnd = best + <usize>k * 8;
  for (let at = best; at < bestEnd; at += 8) store<f64>(at, Infinity);
  let reach = given;
  let to = list;
  store<f64>(stack, 0);
  store<i32>(stack, root, 8);
  for (let top = stack + 16; top > stack; ) {
    top -= 16;
    if (load<f64>(top) > reach) continue;
    let node = <usize>load<i32>(top, 8);
    if (inline.always(squaredDistanceToBox(allBoxes + node * 2 * rowBytes, rowBytes)) > reach) continue;
    let right = load<i32>(allNodes + node * 16, RIGHT);
    for (; right > LEAF; right = load<i32>(allNodes + node * 16, RIGHT), top += 16) {
      const gap = load<f64>(query + <usize>load<i32>(allNodes + node * 16, COLUMN) * 8) - load<f64>(allCuts + node * 8);
      const toRight = <usize>(gap >= 0) * (<usize>right - node - 1);
      store<f64>(top, gap * gap);
      store<i32>(top, right - <i32>toRight, 8);
      node += 1 + toRight;
    }
    const start = load<i32>(allNodes + node * 16, START);
    const end = min(load<i32>(allNodes + node * 16, END), right === COPIES ? start + k : i32.MAX_VALUE);
    for (let place = start; place < end; place += 32) {
      const point = allPoints + <usize>place * rowBytes;
      for (let bits = inline.always(measure(point, min(32, end - place), rowBytes, reach)); bits; bits &= bits - 1) {
        store<f64>(to, load<f64>(keys + ctz(bits) * 8));
        store<i32>(to, place + ctz(bits), 8);
        inline.always(sink(keys + ctz(bits) * 8, bestEnd));
        to += 16;
      }
    }
    reach = min(reach, load<f64>(bestEnd - 8) * tieFactor);
  }
  return keepWithin(to, reach);
}
