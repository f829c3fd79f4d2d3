/** A table with nothing to predict, made ready for clustering or reduction: its columns, its scale, k and the like. */

import * as v from "valibot";
import { supportedCovariance } from "../../algorithms/em/covariance-size.js";
import { isCoded } from "../../data/column.js";
import { DataError, quote } from "../../data/errors.js";
import { counted } from "../../data/figures.js";
import { type Features, toFrame } from "../../data/frame.js";
import type { FitOptions, Learner } from "../../data/learner.js";
import type { Matrix } from "../../data/matrix.js";
import { type Message, say, setting } from "../../data/message.js";
import { either, flag, parseOptions, seedOption } from "../../data/options.js";
import { isSparse, type SparseMatrix } from "../../data/sparse.js";
import type { Table } from "../../data/table.js";
import { autoPipeline, stepsFor } from "../preprocessing/auto-pipeline.js";
import { fitSteps } from "../preprocessing/pipeline.js";
import { algorithmName, defined, learnerNamed, type Settings } from "./algorithms.js";
import { chooseFeatures, type LeftOutColumn } from "./choose-features.js";
import { type Scan, scanCentres, scanMixtures } from "./cluster-count.js";
import { type ColumnOptions, columnEntries, columnName, FeaturePlan, namedColumns } from "./feature-plan.js";
import { type Note, noteTaker } from "./notes.js";
import { type Data, densify, findColumn, type Part, partOf } from "./part.js";

export interface ExplorationOptions extends ColumnOptions {
  /** A column of known labels, to leave out and compare with; false if there is none. By default it is told. */
  readonly target?: string | false;
  /** False leaves the columns in their own units. */
  readonly scale?: boolean;
  readonly seed?: number;
}

const explorationOptions = () =>
  v.strictObject({
    ...columnEntries(),
    target: v.optional(either(columnName(), v.literal(false))),
    scale: v.optional(flag(), true),
    seed: seedOption(),
  });

const DEFAULT_VARIANCE = 0.95;
/** Of sparse rows, a share of the variance could take thousands of components. */
const DEFAULT_SPARSE_COMPONENTS = 10;

/** Decides which columns to look for structure in. */
export function explore(data: Data, options?: ExplorationOptions): Exploration {
  return new Exploration(partOf(data), parseOptions("explore", explorationOptions(), options));
}

export class Exploration {
  readonly X: Table | SparseMatrix;
  /** The column of known labels, if there is one. */
  readonly known?: string;
  readonly notes: readonly Message[];
  readonly #note: Note;
  readonly #options: ExplorationOptions;
  readonly #plan: FeaturePlan;

  constructor(part: Part, options: ExplorationOptions) {
    if (part.table.rows === 0) throw new DataError("There are no rows.");
    [this.notes, this.#note] = noteTaker(options);
    this.#options = options;
    this.known = this.#knownLabels(part);
    this.#plan = FeaturePlan.of(part, options, this.known === undefined ? [] : [this.known]);
    this.#plan.tell(this.#note);
    this.X = this.#plan.select(part);
  }

  get leftOut(): readonly LeftOutColumn[] {
    return this.#plan.leftOut;
  }

  /** The features in a form that the learner takes. `data` is more of the same, such as the next batch. */
  featuresFor({ traits }: Learner, data?: Data): Table | SparseMatrix {
    const X = data === undefined ? this.X : this.#plan.select(partOf(data));
    return isSparse(X) && !traits.sparse ? densify(X) : X;
  }

  /** The named algorithm behind its preprocessing, with `eps` or the number of clusters chosen unless it is given. */
  clusterer(
    algorithm = "k-means",
    options: Settings = {},
    { onProgress }: Pick<FitOptions, "onProgress"> = {},
  ): { learner: Learner; scan?: Scan } {
    const name = algorithmName(algorithm, "clustering");
    const { seed } = this.#options;
    const bare = (chosen: Settings) => learnerNamed(name, "clustering", { ...chosen, ...defined(options) }, seed);
    if (name === "dbscan") return { learner: this.#prepared(bare({ eps: "auto" })) };
    let prepared: Features | undefined;
    const rows = () => (prepared ??= this.#rowsSeenBy(bare({})));
    const choosesShape = name === "em" && options.covarianceType === undefined && !options.covariancesInit;
    const shape = choosesShape ? { covarianceType: this.#covarianceFor(toFrame(rows())) } : {};
    const count = name === "em" ? "nComponents" : "nClusters";
    if (options[count] !== undefined || options.meansInit || Array.isArray(options.init))
      return { learner: this.#prepared(bare(shape)) };

    const scan = (name === "em" ? scanMixtures : scanCentres)(
      rows(),
      { seed, ...shape, ...defined(options) },
      { onProgress },
    );
    const how = name === "em" ? "the lowest sound BIC" : "the highest silhouette";
    this.#note(
      say`Chose ${counted(scan.bestK, "cluster")}, which has ${how} of those tried. To choose, add ${setting(count)}.`,
    );
    return { learner: this.#prepared(bare({ ...shape, [count]: scan.bestK })), scan };
  }

  /** The named algorithm behind its preprocessing, with the number of components chosen unless it is given. */
  reducer(algorithm = "pca", options: Settings = {}): Learner {
    const name = algorithmName(algorithm, "transform");
    const { X } = this;
    const isWide = isSparse(X) ? X.cols > DEFAULT_SPARSE_COMPONENTS ** 2 : this.#plan.text.length > 0;
    const nComponents = isWide ? Math.min(DEFAULT_SPARSE_COMPONENTS, X.rows - 1) : DEFAULT_VARIANCE;
    const chooses = name.endsWith("pca") && options.nComponents === undefined;
    const kept = isWide ? `${nComponents} components` : "95% of the variance";
    if (chooses) this.#note(say`Keeping ${kept}. To choose, add ${setting("nComponents")}.`);
    return this.#prepared(
      learnerNamed(name, "transform", chooses ? { ...options, nComponents } : options, this.#options.seed),
    );
  }

  #covarianceFor({ rows, cols }: Matrix): string {
    const type = supportedCovariance(rows, cols);
    const reason = `${counted(rows, "row")} are too few to estimate how ${cols} columns vary together`;
    if (type !== "full")
      this.#note(
        say`Chose diagonal covariances, since ${reason}. To choose, add ${setting("covarianceType", "full")}.`,
      );
    return type;
  }

  #prepared(learner: Learner): Learner {
    return autoPipeline(learner, { text: [...this.#plan.text], scale: this.#scales(learner) });
  }

  #rowsSeenBy(learner: Learner): Features {
    const X = this.featuresFor(learner);
    const source = isSparse(X) ? X : toFrame(X);
    const steps = stepsFor(source, { ...learner.traits, needsScaling: this.#scales(learner) }, this.#plan.text);
    return fitSteps(steps, source, undefined, undefined, []);
  }

  #scales({ traits }: Learner): boolean {
    const { X } = this;
    const scales = Boolean(traits.needsScaling && this.#options.scale);
    if (scales && (isSparse(X) || X.columns.some((column) => !isCoded(column))))
      this.#note(
        say`Scaled the columns, so that each counts alike. To keep their units, add ${setting("scale", false)}.`,
      );
    return scales;
  }

  /** A last column of categories after nothing but numbers is nearly always the answer, and would give it away. */
  #knownLabels({ table, sparse }: Part): string | undefined {
    const { target } = this.#options;
    if (target !== undefined) return target === false ? undefined : findColumn(table, target, "target");
    if (sparse) return table.names.at(0);
    const [keep, ignored] = [namedColumns(table, this.#options, "keep"), namedColumns(table, this.#options, "ignore")];
    const used = chooseFeatures(table.drop(...ignored), { keep }).features.columns;
    const [last, others] = [used.at(-1), used.slice(0, -1)];
    const endsInClasses =
      last?.type === "category" && last.name === table.names.at(-1) && others.every(({ type }) => type === "number");
    const name = used.find(({ role }) => role === "target")?.name ?? (endsInClasses ? last.name : undefined);
    if (name === undefined || others.length === 0 || keep.includes(name)) return undefined;
    this.#note(say`Left out ${quote(name)}, which looks like known labels. To use it, add ${setting("keep", [name])}.`);
    return name;
  }
}
