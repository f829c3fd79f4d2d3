/** What the automatic paths (workflow/auto/) may ask of a learner. They never test its name. */
import type { ColumnType } from "./column.js";
import type { Features } from "./frame.js";
import type { Fitted, Learner } from "./learner.js";
import type { Wording } from "./message.js";
import type { Trace } from "./trace.js";

export type Settings = Readonly<Record<string, unknown>>;

/** What is known when a learner is being set up for a user. */
export interface Situation {
  /** "search" if its options are about to be tuned, and "save" if the model is to be kept. */
  readonly purpose: "score" | "search" | "save";
  readonly needsProbabilities: boolean;
  /** It will see the rows a batch at a time. */
  readonly inBatches: boolean;
  /** The features are sparse, and none is negative. */
  readonly areCounts: boolean;
  /** The features are words, or sparse and over a hundred columns wide. */
  readonly isWide: boolean;
  /** Some feature is a category. */
  readonly hasCategories: boolean;
  readonly rows: number;
  /** The options that the user gave, which always win. */
  readonly given: Settings;
  /** The rows as the learner will see them. It fits the preprocessing, so ask only if it matters. */
  prepared(): Features;
  /** Tells the user of a choice, with the `setting` that overrules it. */
  note(message: Wording): void;
}

export interface ScanResult {
  readonly k: number;
  /** Null where it is not defined. */
  readonly value: number | null;
  /** Why the value should not be trusted. */
  readonly doubt?: string;
}

/** How a clusterer's number of clusters is chosen. */
export interface ClusterCount {
  readonly option: string;
  /** What `value` is, such as "silhouette". */
  readonly measure: string;
  /** Ends "Chose 3 clusters, which has ...". */
  readonly merit: string;
  /** Undefined if the options settle the number already. `model` is what a fit with `bestK` would give, if it is at hand. */
  scan(
    prepared: () => Features,
    given: Settings,
    trace: Trace,
  ): { bestK: number; results: readonly ScanResult[]; passedOver?: number; model?: Fitted } | undefined;
}

export interface Abilities {
  /** Its name on the command line, which a classifier and its regressor share. Without one, the command omits it. */
  readonly name?: string;
  /** What `tune` tries unless it is told. Null is an option's default. */
  readonly grid?: Readonly<Record<string, readonly unknown[]>>;
  /** `compare` includes it, up to this many rows. */
  readonly comparedUpTo?: number;
  /** Options that serve a user better than the defaults, which are the references'. */
  suggest?(situation: Situation): Settings;
  /** The name of an algorithm that suits the situation better. */
  standIn?(situation: Pick<Situation, "inBatches" | "areCounts">): string | undefined;
  readonly clusterCount?: ClusterCount;
  /** For a step: the types of column that it converts, the usual one first. Others pass through. */
  readonly converts?: readonly ColumnType[];
  /** Its model is one tree, which can be drawn or printed as rules. */
  readonly isTree?: boolean;
  /** The options that `autoPipeline` changes, where the defaults assume a target of unit scale. */
  forAnyScale?(options: Learner["options"]): Settings;
}
