import { addMoments, noMoments } from "../compute/moments.js";
import { quoteList } from "../data/errors.js";
import { counted, figureText } from "../data/figures.js";
import { isMissing, type Label, type Labels } from "../data/labels.js";
import { matrix } from "../data/matrix.js";
import { classWrittenAs } from "../evaluation/written-class.js";

const MAX_STRANGERS_KEPT = 20;

/** Accuracy or r2 over batches, in constant memory. */
export class RunningScore {
  readonly #classes?: readonly Label[];
  /** Labels that the model does not know. */
  readonly #strangers = new Set<string>();
  #hasMoreStrangers = false;
  #rows = 0;
  #strangeRows = 0;
  /** Wrong labels, or squared errors. */
  #loss = 0;
  #targets = noMoments(1, 1);

  constructor(classes?: readonly Label[]) {
    this.#classes = classes;
  }

  add(truth: Labels, predicted: ArrayLike<Label>): void {
    if (!this.#classes && !(truth instanceof Float64Array)) return;
    if (!this.#classes && truth instanceof Float64Array)
      this.#targets = addMoments(this.#targets, matrix(truth.length, 1, truth));
    for (let row = 0; row < truth.length; row++) {
      if (isMissing(truth[row])) continue;
      this.#rows++;
      if (this.#classes) this.#addLabel(String(truth[row]), predicted[row], this.#classes);
      else this.#loss += (Number(truth[row]) - Number(predicted[row])) ** 2;
    }
  }

  /** Undefined where there is nothing to score, or no label matches the model's. */
  get result(): { scoring: string; score: number; rows: number } | undefined {
    const [rows, spread] = [this.#rows, this.#targets.squares.data[0]];
    if (rows === this.#strangeRows || (!this.#classes && spread === 0)) return undefined;
    return {
      scoring: this.#classes ? "accuracy" : "r2",
      score: 1 - this.#loss / (this.#classes ? rows : spread),
      rows,
    };
  }

  get summary(): string | undefined {
    const { result } = this;
    const score = result && `${result.scoring} ${figureText(result.score)} on ${counted(result.rows, "row")}`;
    if (this.#strangeRows === 0) return score && `Against the file's own target: ${score}.`;
    const others = this.#hasMoreStrangers ? " (among others)" : "";
    const labels = `${quoteList([...this.#strangers])}${others} do not match the model's, ${quoteList(this.#classes?.map(String) ?? [])}`;
    if (!score) return `The file's labels ${labels}, so there is no score.`;
    return `Against the file's own target: ${score}. The labels ${labels}; their ${counted(this.#strangeRows, "row")} count as wrong.`;
  }

  #addLabel(truth: string, predicted: Label, classes: readonly Label[]): void {
    const meant = classWrittenAs(classes, truth);
    if (meant !== predicted) this.#loss++;
    if (meant !== undefined) return;
    this.#strangeRows++;
    if (this.#strangers.size < MAX_STRANGERS_KEPT) this.#strangers.add(truth);
    this.#hasMoreStrangers ||= !this.#strangers.has(truth);
  }
}
