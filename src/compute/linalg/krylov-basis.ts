/** An orthonormal basis of Q, MQ, M²Q, ..., grown a panel of four vectors at a time in a kernel's memory. */
import type { Matrix } from "../../data/matrix.js";
import type { Random } from "../../data/random.js";
import { productsKernel } from "../kernels/generated/products.js";
import { resident } from "../kernels/workspace.js";
import type { Operator } from "./gram-operator.js";
import { fromPanels, PANEL, roundUpToFour, toPanels } from "./multiply.js";

/** A vector that orthogonalising shrinks below this share has lost digits, and is orthogonalised again. */
const SAFE_SHRINKAGE = 0.05;
/** One that has shrunk this many times over was only rounding error, and a random one takes its place. */
const MAX_ATTEMPTS = 3;
const BYTES = Float64Array.BYTES_PER_ELEMENT;
const LANES = [0, 1, 2, 3];

/**
 * Its panels are: the known vectors, which it stays orthogonal to; the basis; the next to join it; spare ones.
 * There is room for `capacity` vectors, and for `kept` mixtures of them. Both are multiples of four.
 */
export function krylovBasis(known: Matrix, capacity: number, kept: number, random: Random) {
  const length = known.cols;
  const first = roundUpToFour(known.rows) / PANEL;
  const spare = first + capacity / PANEL + 1;
  const { kernel, panels, mix } = resident(productsKernel, {
    panels: [Float64Array, (spare * PANEL + kept) * length],
    mix: [Float64Array, PANEL * PANEL],
  });
  const panelAt = (at: number, count = 1) => panels.subarray(at * PANEL * length, (at + count) * PANEL * length);
  let next = first;

  /** Puts in `mix` the dot products of a panel's vectors (rows) with the next panel's (columns). */
  function crossNext(panel: number): Float64Array {
    kernel.crossPanels(panelAt(panel).byteOffset, panelAt(next).byteOffset, length, mix.byteOffset);
    return mix;
  }

  /** target += source × mix. */
  function mixInto(target: number, source: number): void {
    kernel.mixInto(
      panelAt(target).byteOffset,
      panelAt(source).byteOffset,
      BYTES,
      PANEL * BYTES,
      length,
      mix.byteOffset,
    );
  }

  function nextLengths(): number[] {
    crossNext(next);
    return LANES.map((lane) => Math.sqrt(mix[lane * PANEL + lane]));
  }

  /** Takes from the next panel its part along each panel from `start` on, and adds the amounts to `amounts`. */
  function removeBasis(start: number, amounts?: Float64Array[]): void {
    for (let panel = start; panel < next; panel++) {
      for (const [at, amount] of crossNext(panel).entries()) {
        if (amounts && panel >= first) amounts[at & 3][(panel - first) * PANEL + (at >> 2)] += amount;
        mix[at] = -amount;
      }
      mixInto(next, panel);
    }
  }

  /** One step of Gram-Schmidt within the next panel. Returns the length that the vector had. */
  function normaliseLane(lane: number): number {
    const dots = crossNext(next).slice(lane * PANEL, (lane + 1) * PANEL);
    if (dots[lane] === 0) return 0;
    mix.fill(0);
    for (let later = lane + 1; later < PANEL; later++) mix[lane * PANEL + later] = -dots[later] / dots[lane];
    mixInto(next, next);
    const [panel, factor] = [panelAt(next), 1 / Math.sqrt(dots[lane])];
    for (let at = lane; at < panel.length; at += PANEL) panel[at] *= factor;
    return Math.sqrt(dots[lane]);
  }

  function orthonormaliseNext(before: readonly number[], attempt = 1): void {
    const [after, panel] = [LANES.map(normaliseLane), panelAt(next)];
    const shrunk = LANES.filter((lane) => !(after[lane] > SAFE_SHRINKAGE * before[lane]));
    if (shrunk.length === 0) return;
    for (const lane of shrunk.filter((lane) => after[lane] === 0 || attempt % MAX_ATTEMPTS === 0)) {
      for (let at = lane; at < panel.length; at += PANEL) panel[at] = random.uniform() - 0.5;
    }
    const lengths = nextLengths();
    removeBasis(0);
    orthonormaliseNext(lengths, attempt + 1);
  }

  /** Panels of the mixtures of the basis that have these rows as their coefficients. */
  function mixtures({ rows, cols, data }: Matrix): Float64Array {
    const mixed = panelAt(spare, Math.ceil(rows / PANEL)).fill(0);
    for (let row = 0; row < rows; row += PANEL) {
      for (let column = 0; column < cols; column += PANEL) {
        for (let at = 0; at < mix.length; at++) mix[at] = data[(row + (at & 3)) * cols + column + (at >> 2)] ?? 0;
        mixInto(spare + row / PANEL, first + column / PANEL);
      }
    }
    return mixed;
  }

  toPanels(known, panels);
  orthonormaliseNext(nextLengths()); // It is all zeros, so it becomes the random start.
  return {
    /**
     * Takes in the next panel, and makes what is new in its image the one after. For each of the four images, `inside`
     * has its dot products with the whole basis, and `outside` the length of the rest.
     */
    grow(operator: Operator) {
      operator(panelAt(next), panelAt(++next));
      const inside = LANES.map(() => new Float64Array((next - first) * PANEL));
      // In exact arithmetic the image leans on the last two panels alone. The second pass removes what rounding left.
      removeBasis(Math.max(first, next - 2), inside);
      const before = nextLengths();
      removeBasis(0, inside);
      const outside = nextLengths();
      orthonormaliseNext(before);
      return { inside, outside };
    },
    mix: (coefficients: Matrix) => fromPanels(mixtures(coefficients), coefficients.rows, length),
    /** Shrinks the basis to `kept` orthonormal mixtures of itself. */
    restart(coefficients: Matrix): void {
      panelAt(first, kept / PANEL).set(mixtures(coefficients));
      panelAt(first + kept / PANEL).set(panelAt(next));
      next = first + kept / PANEL;
    },
  };
}
