/** Steps of 2^(1/64) leave a remainder so small that five terms of its series are enough. */
const STEP_BITS = 6;
const STEPS = 64;
/** ln(2) / 64 in two parts; the first has enough trailing zeros that multiples of it are exact. */
const STEP_HIGH = 0.6931471803691238 / 64;
const STEP_LOW = 1.9082149292705877e-10 / 64;
/** The tables reach from 2^-64 to 2^64. */
const LARGEST = 44;
const FINE = /* @__PURE__ */ Float64Array.from({ length: STEPS }, (_, step) => 2 ** (step / STEPS));
const COARSE = /* @__PURE__ */ Float64Array.from({ length: 2 * STEPS }, (_, power) => 2 ** (power - STEPS));

/** e^x to about 2 ulp, for inner loops: `Math.exp` is a call that the compiler cannot inline, and this is quicker. */
export function exp(x: number): number {
  if (!(x > -LARGEST && x < LARGEST)) return Math.exp(x);
  const place = (x * (STEPS * Math.LOG2E) + (STEPS * STEPS + 0.5)) | 0;
  const steps = place - STEPS * STEPS;
  const r = x - steps * STEP_HIGH - steps * STEP_LOW;
  const series = r + r * r * (1 / 2 + r * (1 / 6) + r * r * (1 / 24 + r * (1 / 120)));
  const power = FINE[place & (STEPS - 1)] * COARSE[place >> STEP_BITS];
  return power + power * series;
}
