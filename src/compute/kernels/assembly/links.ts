// Passes values along a graph's links.
export let sources: usize;
export let targets: usize;
export let fractions: usize;
export let sent: usize;

/** For each link from `start` up to `end`, adds what its source sends, or its fraction of that, to its target in `into`. */
export function pull(start: i32, end: i32, isWeighted: bool, into: usize): void {
  if (isWeighted) inline.always(pullAlong(start, end, true, into));
  else inline.always(pullAlong(start, end, false, into));
}

function pullAlong(link: usize, end: usize, isWeighted: bool, into: usize): void {
  // The loop would read a global again after each store.
  const values = sent;
  const shares = isWeighted ? fractions : 0;
  const from = sources;
  const to = targets;
  // A load may have to wait until the addresses of all earlier stores are known, so four are found at once.
  for (; link + 4 <= end; link += 4) {
    const a = into + <usize>load<u16>(to + link * 2) * 8;
    const b = into + <usize>load<u16>(to + link * 2, 2) * 8;
    const c = into + <usize>load<u16>(to + link * 2, 4) * 8;
    const d = into + <usize>load<u16>(to + link * 2, 6) * 8;
    const first = inline.always(carried(link, from, values, shares, isWeighted));
    const second = inline.always(carried(link + 1, from, values, shares, isWeighted));
    const third = inline.always(carried(link + 2, from, values, shares, isWeighted));
    const fourth = inline.always(carried(link + 3, from, values, shares, isWeighted));
    inline.always(add(a, first));
    inline.always(add(b, second));
    inline.always(add(c, third));
    inline.always(add(d, fourth));
  }
  for (; link < end; link++) {
    add(into + <usize>load<u16>(to + link * 2) * 8, carried(link, from, values, shares, isWeighted));
  }
}

function carried(link: usize, from: usize, values: usize, shares: usize, isWeighted: bool): f64 {
  const value = load<f64>(values + load<usize>(from + link * 4) * 8);
  return isWeighted ? value * load<f64>(shares + link * 8) : value;
}

function add(at: usize, value: f64): void {
  store<f64>(at, load<f64>(at) + value);
}
