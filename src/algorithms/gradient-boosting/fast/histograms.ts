/**
 * Filling and searching the nodes' histograms, which the kernel keeps as running totals of rounded pairs. A histogram
 * goes by its address. The kernel searches what it can, and split.ts the rest.
 */
import { agrees } from "../../../compute/twins.js";
import { BIN_SLOTS } from "../../trees/fast/bins.js";
import { gain, type Terms } from "../gain.js";
import { bestCut, type Cut, gapsFirst, type Histogram, less, RISING, type Sums, withGapsRight } from "../split.js";
import type { Plan, Space } from "./space.js";

/** The gain as the kernel has it, where the right side's gradient is `up - down`. */
function kernelsGain(leftG: number, leftH: number, up: number, down: number, rightH: number, l2: number): number {
  const fall = (G: number, H: number) => G ** 2 / (H + l2) / 2;
  return fall(leftG, leftH) + fall(up - down, rightH) - fall(leftG + up - down, leftH + rightH);
}

export class Histograms {
  readonly #plan: Plan;
  readonly #space: Space;
  readonly #hasKernelsGain = agrees(kernelsGain, (leftG, leftH, up, down, rightH, l2) =>
    gain(leftG, leftH, up - down, rightH, { l2, low: -Infinity, high: Infinity }),
  );
  readonly #byBin = {
    gradients: new Float64Array(BIN_SLOTS),
    hessians: new Float64Array(BIN_SLOTS),
    counts: new Float64Array(BIN_SLOTS),
  };

  constructor(plan: Plan, space: Space) {
    this.#plan = plan;
    this.#space = space;
  }

  /** The addresses of all that there is room for, the first last. */
  all(): number[] {
    const { byteOffset, byteLength } = this.#space.histograms;
    const count = this.#plan.histograms;
    return Array.from({ length: count }, (_, at) => byteOffset + ((count - 1 - at) * byteLength) / count);
  }

  /** Tells the next `survey` a node's bounds, or that its gains are not wanted. */
  want(node: number, terms: Terms | undefined): void {
    const { bounds } = this.#space;
    bounds[2 * (node & 1)] = terms ? terms.low : Number.NaN;
    bounds[2 * (node & 1) + 1] = terms ? terms.high : Number.NaN;
  }

  /** Fills a band of a node's histogram from its rows. Any `sibling` holds their parent's, and is left with its own. */
  survey(band: number, node: number, rows: number, own: number, sibling: number): void {
    const { kernel } = this.#space;
    const side = node & 1;
    kernel.tally(band, node, rows);
    kernel.survey(band, node, own, sibling, +this.#isFree(side), +this.#isFree(1 - side));
    this.#findOtherGains(band, side, own);
    this.#findOtherGains(band, 1 - side, sibling);
  }

  /** What `bestCut` gives, for a column in which the node has some gain. */
  cutOf(histogram: number, column: number, terms: Terms): Cut | undefined {
    const { bins, rules, offsets } = this.#plan;
    const size = bins.sizes[column];
    if (!this.#suitsKernel(terms.low, terms.high) || rules.directions[column] !== 0 || bins.isCategory[column]) {
      const cut = bestCut(this.#byBins(histogram, column), rules, terms, rules.directions[column]);
      return cut && bins.isCategory[column] ? withGapsRight(cut, size) : cut;
    }
    const place = this.#space.kernel.placeOfBest(histogram + 16 * offsets[column], size);
    const all = this.sumsUpTo(histogram, column, size);
    const known = this.sumsUpTo(histogram, column, size - 1);
    const below = this.sumsUpTo(histogram, column, place >> 1);
    const left = place & 1 ? less(all, less(known, below)) : below;
    const right = less(all, left);
    const worth = gain(left.G, left.H, right.G, right.H, terms);
    const order = place & 1 ? gapsFirst(size) : RISING;
    return { gain: worth, order, length: (place >> 1) + 1 + (place & 1), left, right, sawGaps: known.rows < all.rows };
  }

  /** Of the bins up to and including `last`, in the loss's own units. */
  sumsUpTo(histogram: number, column: number, last: number): Sums {
    const { histograms, figures } = this.#space;
    const at = ((histogram - histograms.byteOffset) >> 3) + 2 * (this.#plan.offsets[column] + last);
    const shifted = Math.floor(histograms[at + 1] / figures[2]) * figures[2];
    return { G: histograms[at] * figures[0], H: shifted * figures[1], rows: histograms[at + 1] - shifted };
  }

  /** Those that the kernel cannot find. */
  #findOtherGains(band: number, side: number, histogram: number): void {
    const { rules, columns, bandStarts, bins } = this.#plan;
    const { bounds, gains } = this.#space;
    if (Number.isNaN(bounds[2 * side])) return;
    const isFree = this.#isFree(side);
    for (let at = bandStarts[band]; at < bandStarts[band + 1]; at++) {
      const column = columns[at];
      if (isFree && rules.directions[column] === 0) continue;
      const terms = { l2: rules.l2, low: bounds[2 * side], high: bounds[2 * side + 1] };
      const cut = bestCut(this.#byBins(histogram, column), rules, terms, rules.directions[column]);
      gains[side * bins.sizes.length + column] = cut ? cut.gain : 0;
    }
  }

  /** It is valid until the next call. */
  #byBins(histogram: number, column: number): Histogram {
    const { histograms, figures } = this.#space;
    const { gradients, hessians, counts } = this.#byBin;
    const { sizes, isCategory } = this.#plan.bins;
    const [gradient, hessian, shift, size] = [figures[0], figures[1], figures[2], sizes[column]];
    const unshift = 1 / shift;
    let at = ((histogram - histograms.byteOffset) >> 3) + 2 * this.#plan.offsets[column];
    let G = 0;
    let H = 0;
    let rows = 0;
    for (let bin = 0; bin <= size; bin++, at += 2) {
      const shifted = Math.floor(histograms[at + 1] * unshift) * shift;
      gradients[bin] = histograms[at] * gradient - G;
      hessians[bin] = shifted * hessian - H;
      counts[bin] = histograms[at + 1] - shifted - rows;
      G = histograms[at] * gradient;
      H = shifted * hessian;
      rows = histograms[at + 1] - shifted;
    }
    return { size, isCategory: isCategory[column] === 1, gradients, hessians, counts, all: { G, H, rows } };
  }

  #isFree(side: number): boolean {
    const { bounds } = this.#space;
    return this.#suitsKernel(bounds[2 * side], bounds[2 * side + 1]);
  }

  #suitsKernel(low: number, high: number): boolean {
    return this.#hasKernelsGain && low === -Infinity && high === Infinity;
  }
}
