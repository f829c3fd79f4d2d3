// Passes values along a graph's links.
export let sources: usize;
export let targets: usize;
export let fractions: usize;
export let sent: usize;

/** For each link from `start` up to `end`, adds what its source sends, or its fraction of that, to its target in `into`. */
export function pull(start: i32, end: i32, isWeighted: bool, into: usize): void {
  // The loop would read a global again after each store.
  const values = sent;
  const shares = fractions;
  const from = sources;
  const to = targets;
  for (let link = <usize>start; link < <usize>end; link++) {
    let value = load<f64>(values + load<usize>(from + link * 4) * 8);
    if (isWeighted) value *= load<f64>(shares + link * 8);
    const at = into + <usize>load<u16>(to + link * 2) * 8;
    store<f64>(at, load<f64>(at) + value);
  }
}
