/**
 * A leap for columns so alike, or so unequal, that conjugate gradients crawl too. It solves for the weights in use, goes
 * as far as the first that reaches 0, and solves again without that one.
 *
 * Osborne, Presnell and Turlach, "A new approach to variable selection in least squares problems" (2000).
 */
import { cholesky, choleskySolve } from "../../../compute/linalg/cholesky.js";
import { type Matrix, matrix } from "../../../data/matrix.js";
import type { Descent } from "../problem.js";
import { downhillAmong, stepsToZero } from "./leap.js";

/** Shares of the diagonal that are added to it in turn, until rounding leaves something to factor. */
const DAMPINGS = [1e-15, 1e-13, 1e-10];

export function exactLeap(descent: Descent, hessian: Matrix, active: Int32Array): void {
  const { quadratic, weights, ridges } = descent;
  for (let among = active.filter((at) => quadratic.curvatures[at] + ridges[at] > 0); among.length > 0; ) {
    const factor = factorAmong(hessian, ridges, among);
    if (!factor) return;
    const direction = choleskySolve(factor, downhillAmong(descent, among));
    const limits = stepsToZero(descent, among, direction);
    const step = limits.reduce((least, limit) => Math.min(least, limit), 1);
    for (const [place, at] of among.entries()) {
      const move = step < limits[place] ? step * direction[place] : -weights[at];
      quadratic.move(at, move);
      weights[at] += move;
    }
    if (step === 1) return;
    among = among.filter((_, place) => step < limits[place]);
  }
}

function factorAmong({ cols, data }: Matrix, ridges: Float64Array, among: Int32Array): Matrix | undefined {
  const part = matrix(among.length, among.length);
  for (const damping of DAMPINGS) {
    for (const [row, at] of among.entries()) {
      for (let column = 0; column < row; column++)
        part.data[row * part.cols + column] = data[at * cols + among[column]];
      part.data[row * part.cols + row] = (data[at * cols + at] + ridges[at]) * (1 + damping);
    }
    const factor = cholesky(part);
    if (factor) return factor;
  }
  return undefined;
}
