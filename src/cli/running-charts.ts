/** The charts of a file's predictions, gathered batch by batch in constant memory. */
import { type Column, isCoded } from "../data/column.js";
import { codeOfLevel } from "../data/conform.js";
import { counted } from "../data/figures.js";
import { isMissing, type Label, type Labels } from "../data/labels.js";
import { Random } from "../data/random.js";
import { RunningBins } from "../report/bins.js";
import type { Block } from "../report/document.js";
import { fitChart, predictionBlocks } from "./score-blocks.js";

const SAMPLE_SIZE = 2500;
/** Labels that the model does not know may differ in every row, so beyond this many they are counted together. */
const MOST_STRANGERS = 20;
const OTHER_STRANGERS = "(other unknown labels)";

export class RunningCharts {
  readonly #classes?: readonly Label[];
  #name = "";
  #rows = 0;
  readonly #counts = new Map<string, number>();
  readonly #bins = new RunningBins();
  /** The rows that have a true value. */
  #scored = 0;
  /** By actual label, then by predicted. */
  readonly #pairs = new Map<string, Map<string, number>>();
  readonly #strangers = new Set<string>();
  readonly #sample: { actual: number; predicted: number }[] = [];
  readonly #random = Random.seeded(0, "predictions");

  constructor(classes?: readonly Label[]) {
    this.#classes = classes;
    for (const label of classes ?? []) this.#counts.set(String(label), 0);
  }

  /** `output` is the predictions, or the first column of a model that only transforms. */
  addOutput(output: Column): void {
    this.#name = output.name;
    this.#rows += isCoded(output) ? output.codes.length : output.values.length;
    if (!isCoded(output)) this.#bins.add(output.values);
    else for (const code of output.codes) tally(this.#counts, String(output.levels[code] ?? "(missing)"));
  }

  addTruth(truth: Labels, predicted: ArrayLike<Label>): void {
    for (let row = 0; row < truth.length; row++) {
      if (isMissing(truth[row])) continue;
      this.#scored++;
      if (this.#classes) this.#addPair(this.#spelling(String(truth[row]), this.#classes), String(predicted[row]));
      else this.#offer(Number(truth[row]), Number(predicted[row]));
    }
  }

  blocks(isScored: boolean): Block[] {
    const title = `${this.#name}, for all ${counted(this.#rows, "row")}`;
    const counts = [...this.#counts].sort(([, a], [, b]) => b - a);
    const [labels, values] = [counts.map(([label]) => label), counts.map(([, count]) => count)];
    const chart =
      counts.length > 0
        ? ({
            kind: "bars",
            valueLabel: "rows",
            labels,
            values,
            whole: { noun: "values", picked: "the commonest" },
          } as const)
        : ({ kind: "bins", xLabel: this.#name, bins: this.#bins.bins() } as const);
    return [{ type: "chart", title, chart }, ...(isScored ? this.#scoreBlocks() : [])];
  }

  #scoreBlocks(): Block[] {
    const whose = `, for the ${counted(this.#scored, "row")} with a target`;
    if (!this.#classes) {
      const [actual, predicted] = (["actual", "predicted"] as const).map((side) =>
        this.#sample.map((row) => row[side]),
      );
      return [fitChart(actual, predicted, whose, this.#scored)];
    }
    const cells = [...this.#pairs].flatMap(([actual, own]) =>
      [...own].map(([guess, rows]) => ({ actual, guess, rows })),
    );
    const [truth, predicted] = [cells.map(({ actual }) => actual), cells.map(({ guess }) => guess)];
    return predictionBlocks(
      truth,
      predicted,
      whose,
      cells.map(({ rows }) => rows),
    );
  }

  #spelling(label: string, classes: readonly Label[]): string {
    const code = codeOfLevel(classes, label);
    if (code !== undefined) return String(classes[code]);
    if (this.#strangers.size < MOST_STRANGERS) this.#strangers.add(label);
    return this.#strangers.has(label) ? label : OTHER_STRANGERS;
  }

  #addPair(actual: string, predicted: string): void {
    const own = this.#pairs.get(actual) ?? new Map<string, number>();
    this.#pairs.set(actual, own);
    tally(own, predicted);
  }

  /** Reservoir sampling: every row so far has the same chance of being in the sample. */
  #offer(actual: number, predicted: number): void {
    const place = this.#scored <= SAMPLE_SIZE ? this.#scored - 1 : Math.floor(this.#random.uniform() * this.#scored);
    if (place < SAMPLE_SIZE) this.#sample[place] = { actual, predicted };
  }
}

function tally(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}
