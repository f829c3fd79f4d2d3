import type { Frame } from "../../data/frame.js";
import type { Label } from "../../data/labels.js";
import type { RowLayout } from "../../data/row-layout.js";
import type { LossChoice } from "./losses.js";

/** What is to be learnt. */
export interface Examples {
  readonly X: Frame;
  readonly classes?: readonly Label[];
  readonly targets: Float64Array;
  readonly weights: Float64Array | undefined;
  readonly layout?: RowLayout;
  readonly loss: LossChoice;
  readonly outputs: number;
}
