// Moves a centre to the mean of its rows, in float64.
export let sums: usize;
export let origin: usize;
export let centre: usize;

/**
 * Takes the mean of `count` partial sums that lie end to end, or its direction if `unit`, and returns the squared shift.
 * A mean with no direction leaves the centre where it is. `cols` is even.
 */
export function moveToMean(count: i32, cols: i32, weight: f64, unit: bool): f64 {
  const rowBytes = <usize>cols * 8;
  const weights = f64x2.splat(weight);
  let norms = f64x2.splat(0);
  for (let at: usize = 0; at < rowBytes; at += 16) {
    let sum = v128.load(sums + at);
    for (let part: usize = 1; part < <usize>count; part++) sum = f64x2.add(sum, v128.load(sums + part * rowBytes + at));
    // Adding the origin back before dividing keeps the means of whole numbers exact.
    const mean = f64x2.div(f64x2.add(sum, f64x2.mul(weights, v128.load(origin + at))), weights);
    v128.store(sums + at, mean);
    norms = f64x2.add(norms, f64x2.mul(mean, mean));
  }
  const norm = f64x2.extract_lane(norms, 0) + f64x2.extract_lane(norms, 1);
  if (unit && norm < 1e-280) return 0;
  const factor = f64x2.splat(unit ? 1 / sqrt(norm) : 1);
  let shifts = f64x2.splat(0);
  for (let at: usize = 0; at < rowBytes; at += 16) {
    const mean = f64x2.mul(v128.load(sums + at), factor);
    const gap = f64x2.sub(mean, v128.load(centre + at));
    v128.store(centre + at, mean);
    shifts = f64x2.add(shifts, f64x2.mul(gap, gap));
  }
  return f64x2.extract_lane(shifts, 0) + f64x2.extract_lane(shifts, 1);
}
