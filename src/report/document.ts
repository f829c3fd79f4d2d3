/** What a command has to say, as data. The terminal and the HTML report each render it in their own way. */

import type { Dendrogram } from "../algorithms/hierarchical/dendrogram.js";
import type { TreeNode } from "../algorithms/trees/describe.js";
import type { Label } from "../data/labels.js";
import type { Matrix } from "../data/matrix.js";
import type { Part } from "../data/part.js";
import type { Step } from "../data/working.js";
import type { Bin } from "./bins.js";
import type { ShownTable } from "./table-texts.js";

export interface Report {
  readonly title: string;
  /** What was chosen or skipped on the way. */
  readonly notes?: readonly string[];
  readonly blocks: readonly Block[];
}

export type Block =
  | { readonly type: "text"; readonly text: string }
  /** Lines whose layout matters, such as a tree. If they set out a `table`, a page shows that, since lines wrap on paper. */
  | {
      readonly type: "lines";
      readonly title: string;
      readonly lines: readonly string[];
      readonly part?: Part;
      readonly table?: ShownTable;
    }
  | ({ readonly type: "table"; readonly title: string } & ShownTable)
  | { readonly type: "steps"; readonly title: string; readonly steps: readonly Step[] }
  /** The terminal leaves these out, unless it has `lines` to show instead. */
  | { readonly type: "chart"; readonly title: string; readonly chart: Chart; readonly lines?: readonly string[] };

export interface Axes {
  readonly xLabel: string;
  readonly yLabel: string;
}

/** A chart draws no more lines than this at first, so no more need be worked out. */
export const MOST_LINES = 30;

/** Two classes have one curve between them. */
export function curvesWhole({ length }: readonly Label[]): Whole {
  return length > 2 ? { all: length, noun: "classes" } : {};
}

export interface Series {
  readonly name: string;
  readonly x: ArrayLike<number>;
  readonly y: ArrayLike<number>;
}

/** What a chart's items are, and how many there are in all if it is given only some. */
export type Whole = Partial<Omit<Part, "shown">>;

export type ChartOf<Kind extends Chart["kind"]> = Extract<Chart, { kind: Kind }>;

/** Charts take data of any size, thin it themselves, and say what they left out. */
export type Chart =
  | { readonly kind: "tree"; readonly nodes: readonly TreeNode[]; readonly classes?: readonly Label[] }
  | ({ readonly kind: "dendrogram" } & Dendrogram)
  /** Horizontal, in the order given. `errors` reach that far to each side. `signed` bars are grey, and hollow below 0. */
  | {
      readonly kind: "bars";
      readonly valueLabel: string;
      readonly labels: readonly string[];
      readonly values: ArrayLike<number>;
      readonly errors?: ArrayLike<number>;
      readonly signed?: boolean;
      readonly whole?: Whole;
    }
  | {
      readonly kind: "histogram";
      readonly xLabel: string;
      readonly values: ArrayLike<number>;
      readonly dates?: boolean;
    }
  /** A histogram that has been counted already. */
  | { readonly kind: "bins"; readonly xLabel: string; readonly bins: readonly Bin[] }
  /** `diagonal` draws y = x. A `mark` is a labelled line at that x or y. */
  | (Axes & {
      readonly kind: "lines";
      readonly series: readonly Series[];
      readonly diagonal?: boolean;
      readonly mark?: { readonly label: string; readonly x?: number; readonly y?: number };
      readonly whole?: Whole;
    })
  /** The series share their x, and `ticks` names each x. `errors` reach that far above and below. */
  | (Axes & {
      readonly kind: "bands";
      readonly series: readonly (Series & { readonly errors: ArrayLike<number> })[];
      readonly ticks: readonly string[];
      readonly isLog?: boolean;
    })
  /** Points take their colour from `groups`, where "noise" is grey, or from `shades` on a scale. */
  | (Axes & {
      readonly kind: "scatter";
      readonly x: ArrayLike<number>;
      readonly y: ArrayLike<number>;
      readonly groups?: ArrayLike<Label | null>;
      readonly shades?: { readonly label: string; readonly values: ArrayLike<number> };
      readonly diagonal?: boolean;
      readonly whole?: Whole;
    })
  /** Counts, or with `signed` values on either side of 0. */
  | (Axes & {
      readonly kind: "heatmap";
      readonly rowNames: readonly string[];
      readonly columnNames: readonly string[];
      readonly cells: Matrix;
      readonly signed?: boolean;
      readonly whole?: ShownTable["whole"];
    })
  | {
      readonly kind: "silhouette";
      readonly values: ArrayLike<number>;
      readonly clusters: ArrayLike<number>;
      readonly whole?: Whole;
    };
