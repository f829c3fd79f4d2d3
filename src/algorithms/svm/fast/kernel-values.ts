/** The kernel between one row and many points: the whole cost of predicting, and most of the cost of fitting. */

import { SQUARED, sparseKey } from "../../../compute/geometry/norms.js";
import { addRow, denseRows, type Floats, type Points, squaredRowNorm } from "../../../compute/geometry/points.js";
import { addressOf } from "../../../compute/kernels/copy.js";
import { rowAlgebraKernel } from "../../../compute/kernels/generated/row-algebra.js";
import { type Functions, similarityKernel } from "../../../compute/kernels/generated/similarity.js";
import type { resident } from "../../../compute/kernels/workspace.js";
import { transposeSparse } from "../../../compute/linalg/transpose-sparse.js";
import { asCallback } from "../../../data/callbacks.js";
import { OptionError, quote } from "../../../data/errors.js";
import { type Matrix, rowOf } from "../../../data/matrix.js";
import { isSparse, type SparseMatrix, takeSparseRows } from "../../../data/sparse.js";
import { indices } from "../../../data/vector.js";
import { KERNELS, type KernelName, type SvmKernel, type SvmKernelFunction } from "../kernels.js";
import { partColumns } from "./indicators.js";

/** Results hold a value for each selected point, and are overwritten by the next call. */
export interface KernelValues {
  select(members: Int32Array): void;
  /** K(source[row], z). Sparse points need a sparse source. */
  against(source: Points, row: number): Floats;
  /** K(z, z). */
  diagonal(): Floats;
}

export interface Room {
  /** The most points that will be selected at once. */
  readonly capacity: number;
  readonly allocate: typeof resident;
  /** Allows float32, if `hasFloat32Twin`. */
  readonly narrow?: boolean;
}

/** Applies a kernel's formula, in place, to the first `count` numbers of `out`. */
type Twin = (simd: Functions, count: number, kernel: SvmKernel) => void;

/** Every name must be here. With `null`, its plain formula runs. */
const TWINS: Record<KernelName, Twin | null> = {
  rbf: (simd, count, { gamma }) => simd.decay(count, gamma),
  linear: () => {},
  poly: (simd, count, { gamma, coef0, degree }) => simd.power(count, gamma, coef0, degree),
  sigmoid: (simd, count, { gamma, coef0 }) => simd.squash(count, gamma, coef0),
};

export function hasFloat32Twin({ type }: SvmKernel): boolean {
  return type === "rbf" && TWINS.rbf !== null;
}

export function kernelValues(kernel: SvmKernel, points: Points, room: Room): KernelValues {
  if (typeof kernel.type === "function") return userValues(kernel.type, points as Matrix);
  const [{ of, formula }, twin] = [KERNELS[kernel.type], TWINS[kernel.type]];
  const [byDistance, narrow] = [of === "distance", room.narrow && !isSparse(points)];
  const { space, select, compare } = isSparse(points)
    ? sparseComparer(points, byDistance, kernel.gamma, room)
    : denseComparer(points, byDistance, kernel.gamma, room);
  let selected: Int32Array = new Int32Array(0);
  let out: Floats = space.out;
  const applyFormula = () => {
    if (narrow) space.kernel.halve32(out.length);
    else if (twin) twin(space.kernel, out.length, kernel);
    else for (let at = 0; at < out.length; at++) out[at] = formula(out[at], kernel);
    return out;
  };
  return {
    select(members) {
      selected = members;
      out = space.out.subarray(0, members.length);
      select(members);
    },
    against(source, row) {
      compare(source, row, out, selected);
      return applyFormula();
    },
    diagonal() {
      for (let at = 0; at < out.length; at++) out[at] = byDistance ? 0 : squaredRowNorm(points, selected[at]);
      return applyFormula();
    },
  };
}

/** A panel holds this many bytes of each column. */
const PANEL_BYTES = 64;

/** Distances subtract before they square, so they are right however far the points are from the origin. */
function denseComparer(points: Matrix, byDistance: boolean, gamma: number, { capacity, allocate, narrow }: Room) {
  const { cols, data } = points;
  const { indicators, others } = byDistance ? partColumns(points) : { indicators: indices(0), others: indices(cols) };
  const type = narrow ? Float32Array : Float64Array;
  const width = PANEL_BYTES / type.BYTES_PER_ELEMENT;
  const height = width * (Math.floor(capacity / width) + 1);
  const space = allocate(similarityKernel, {
    query: [type, others.length],
    panels: [type, height * others.length],
    // Column by column: each point's number of ones, and then the indicators.
    flags: [type, indicators.length && height * (indicators.length + 1)],
    terms: [Int32Array, indicators.length + 1],
    factors: [type, indicators.length + 1],
    out: [type, height],
  });
  const { kernel: simd, query, panels, flags, terms, factors } = space;
  // In these units the RBF kernel is 2^-distance², and float32 neither overflows nor underflows.
  const unit = narrow ? Math.sqrt(gamma * Math.LOG2E) : 1;
  const whole = new Float64Array(cols);
  const select = (members: Int32Array) => {
    for (let at = 0; at < members.length; at++) {
      const [from, lane] = [members[at] * cols, at & (width - 1)];
      for (let next = 0, to = (at - lane) * others.length + lane; next < others.length; next++, to += width) {
        panels[to] = data[from + others[next]] * unit;
      }
      if (indicators.length === 0) continue;
      let ones = 0;
      for (let next = 0; next < indicators.length; next++) {
        const flag = data[from + indicators[next]];
        flags[(next + 1) * height + at] = flag;
        ones += flag;
      }
      flags[at] = ones;
    }
  };
  const addIndicators = (out: Floats) => {
    let [count, squares] = [1, 0];
    [terms[0], factors[0]] = [flags.byteOffset, 1];
    for (let next = 0; next < indicators.length; next++) {
      const value = whole[indicators[next]];
      if (value === 0) continue;
      terms[count] = addressOf(flags, (next + 1) * height);
      factors[count++] = -2 * value;
      squares += value * value;
    }
    simd.addColumns(Number(!narrow), terms.byteOffset, factors.byteOffset, count, squares, unit * unit, out.length);
  };
  const compare = (source: Points, row: number, out: Floats) => {
    addRow(source, row, 1, whole.fill(0));
    for (let next = 0; next < others.length; next++) query[next] = whole[others[next]] * unit;
    simd.compare(Number(!narrow), Number(byDistance), query.byteOffset, panels.byteOffset, out.length, others.length);
    if (indicators.length > 0) addIndicators(out);
  };
  return { space, select, compare };
}

/** Up to this gamma × (|x|² + |z|²), expanding |x - z|² into norms and a product keeps ten digits of the kernel. */
const SAFE_EXPANSION = 1e6;

/** Lists the selected rows by column, so that a query meets only the cells that share a column with it. */
function sparseComparer(points: SparseMatrix, byDistance: boolean, gamma: number, { capacity, allocate }: Room) {
  const space = allocate(similarityKernel, { out: [Float64Array, capacity] });
  const [norms, safeNorms] = [new Float64Array(capacity), SAFE_EXPANSION / gamma];
  // Lists are numbered from 1 as their columns turn up, so selecting costs nothing for the unused vocabulary.
  const listOf = new Int32Array(points.cols);
  const columns: number[] = [];
  const { kernel, products, starts, positions, cells } = allocate(rowAlgebraKernel, {
    products: [Float64Array, capacity],
    starts: [Int32Array, Math.min(points.cols, points.values.length) + 2],
    positions: [Int32Array, points.values.length],
    cells: [Float64Array, points.values.length],
  });
  const [startsAt, positionsAt, cellsAt, to] = [starts, positions, cells, products].map((array) => array.byteOffset);
  const select = (members: Int32Array) => {
    for (const column of columns.splice(0)) listOf[column] = 0;
    const taken = takeSparseRows(points, members);
    const { indices } = taken;
    for (let at = 0; at < indices.length; at++) indices[at] = listOf[indices[at]] ||= columns.push(indices[at]);
    const lists = transposeSparse({ ...taken, cols: columns.length + 1 });
    starts.set(lists.indptr);
    positions.set(lists.indices);
    cells.set(lists.values);
    for (let at = 0; at < members.length; at++) norms[at] = squaredRowNorm(points, members[at]);
  };
  const compare = (given: Points, row: number, out: Floats, selected: Int32Array) => {
    const source = given as SparseMatrix;
    const { indptr, indices, values } = source;
    const sums = products.subarray(0, out.length).fill(0);
    for (let at = indptr[row]; at < indptr[row + 1]; at++) {
      kernel.sparseAdd(startsAt, positionsAt, cellsAt, listOf[indices[at]], values[at], to);
    }
    if (!byDistance) return out.set(sums);
    const own = squaredRowNorm(source, row);
    for (let at = 0; at < out.length; at++) {
      const both = own + norms[at];
      out[at] = both < safeNorms ? both - 2 * sums[at] : sparseKey(SQUARED, source, row, points, selected[at]);
    }
  };
  return { space, select, compare };
}

function userValues(given: SvmKernelFunction, points: Matrix): KernelValues {
  const kernel = asCallback(given);
  let selected: Float64Array[] = [];
  const checked = (value: number) => {
    if (Number.isFinite(value)) return value;
    throw new OptionError(`The kernel function returned ${quote(value)}. It must give a finite number.`, "kernel");
  };
  return {
    select(members) {
      selected = Array.from(members, (row) => rowOf(points, row));
    },
    against(source, row) {
      const query = denseRows(source, [row]).data;
      return new Float64Array(selected.map((point) => checked(kernel(query, point))));
    },
    diagonal: () => new Float64Array(selected.map((point) => checked(kernel(point, point)))),
  };
}
