/** Text as a sparse matrix with a column for each term. */
import * as v from "valibot";
import { transposeSparse } from "../../compute/linalg/transpose-sparse.js";
import { termSplitter, textsOf, Vocabulary } from "../../compute/words.js";
import { DataError, quote } from "../../data/errors.js";
import type { Features, Frame } from "../../data/frame.js";
import { predictionFrame, trainingFrame, trainingWeights } from "../../data/input.js";
import type { Labels } from "../../data/labels.js";
import { type FitOptions, learner } from "../../data/learner.js";
import { FeatureModel, modelFormat } from "../../data/model.js";
import { choice, described, flag, integer, type OptionsOf, parseOptions, real } from "../../data/options.js";
import { retype } from "../../data/reshape.js";
import { savedFloats, savedSchema } from "../../data/saved-parts.js";
import { columnsOf, type Schema, schemaOf } from "../../data/schema.js";
import { type SparseMatrix, takeSparseRows } from "../../data/sparse.js";
import { indices } from "../../data/vector.js";

const TRAITS = { text: true, categories: true, gaps: true };
const LONGEST_NGRAM = 10;

const countOptions = () => {
  const length = integer({ min: 1, max: LONGEST_NGRAM });
  const range = v.pipe(
    v.strictTuple([length, length]),
    v.check(([shortest, longest]) => shortest <= longest),
  );
  return v.strictObject({
    lowercase: v.optional(flag(), true),
    stopWords: v.optional(described(v.array(v.string()), "a list of words"), []),
    vocabulary: v.optional(described(v.array(v.string()), "a list of terms")),
    ngramRange: v.optional(described(range, `[shortest, longest], from 1 to ${LONGEST_NGRAM}`), [1, 1]),
    minDf: v.optional(integer({ min: 1 }), 1),
    maxDf: v.optional(real({ above: 0, max: 1 }), 1),
    maxFeatures: v.optional(integer({ min: 1 })),
    binary: v.optional(flag(), false),
  });
};

const tfidfOptions = () =>
  v.strictObject({
    ...countOptions().entries,
    sublinearTf: v.optional(flag(), false),
    norm: v.optional(choice(["l2", "none"]), "l2"),
  });

type Settings = v.InferOutput<ReturnType<typeof countOptions>> &
  Partial<v.InferOutput<ReturnType<typeof tfidfOptions>>>;

/** How often each term occurs in each row's text. Several text columns are read as one. */
export function countVectorizer(options?: OptionsOf<typeof countOptions>) {
  return vectorizer("countVectorizer", parseOptions("countVectorizer", countOptions(), options));
}

/** Counts times idf = 1 + ln((1 + rows) / (1 + rows with the term)), with each row scaled to length 1. */
export function tfidfVectorizer(options?: OptionsOf<typeof tfidfOptions>) {
  return vectorizer("tfidfVectorizer", parseOptions("tfidfVectorizer", tfidfOptions(), options));
}

function vectorizer(kind: string, options: Settings) {
  const consumer = { kind, traits: TRAITS };
  const fit = (X: Features, _y?: Labels, fitOptions?: FitOptions): Vectorizer => {
    const source = trainingFrame(
      retype(X, "text", ({ type }) => type === "category"),
      consumer,
    );
    trainingWeights(fitOptions, source.rows, consumer);
    checkAllText(source.schema, kind);
    const vocabulary = new Vocabulary();
    const documents = documentsOf(source);
    const counts = vocabulary.count(documents, termSplitter(options), "add");
    const { kept, rowsWith } = chooseTerms(counts, vocabulary.terms, options);
    const terms = Array.from(kept, (term) => vocabulary.terms[term]);
    const idfOf = (term: number) => 1 + Math.log((1 + source.rows) / (1 + rowsWith[term]));
    const idf = kind === "tfidfVectorizer" ? Float64Array.from(kept, idfOf) : undefined;
    return new Vectorizer({ schema: source.schema, options, terms, idf }, { documents, counts, kept });
  };
  return learner({ ...consumer, task: "transform", options, fit });
}

interface VectorizerState {
  readonly schema: Schema;
  readonly options: Settings;
  readonly terms: readonly string[];
  readonly idf?: Float64Array;
}

/** What fitting counted, with a column for every term that it met. */
interface Counted {
  readonly documents: readonly string[];
  readonly counts: SparseMatrix;
  /** The columns of the model's terms. */
  readonly kept: readonly number[];
}

export class Vectorizer extends FeatureModel<VectorizerState> {
  readonly kind = "vectorizer";
  #vocabulary?: Vocabulary;
  readonly #split = termSplitter(this.state.options);
  readonly #outputSchema = schemaOf(this.state.terms.map((name) => ({ name, type: "number" })));

  /** Held only until the first `transform`, which is nearly always of the same texts and need not split them again. */
  #counted?: Counted;

  constructor(state: VectorizerState, counted?: Counted) {
    super(state);
    this.#counted = counted;
  }

  /** The term of each column, sorted. */
  get vocabulary(): readonly string[] {
    return this.state.terms;
  }

  get idf(): Float64Array | undefined {
    return this.state.idf;
  }

  /** Terms that training did not have are skipped. */
  transform(X: Features): SparseMatrix {
    const { idf, options } = this.state;
    const source = predictionFrame(X, this.schema, { kind: this.kind, traits: TRAITS });
    const counts = this.#count(documentsOf(source));
    const { indices, values } = counts;
    if (options.binary) values.fill(1);
    for (let at = 0; idf && at < values.length; at++) {
      values[at] = (options.sublinearTf ? 1 + Math.log(values[at]) : values[at]) * idf[indices[at]];
    }
    if (options.norm === "l2") scaleRowsToUnitLength(counts);
    return { ...counts, schema: this.#outputSchema };
  }

  #count(documents: readonly string[]): SparseMatrix {
    const counted = this.#counted;
    this.#counted = undefined;
    if (
      counted?.documents.length === documents.length &&
      counted.documents.every((text, at) => text === documents[at])
    ) {
      return transposeSparse(takeSparseRows(transposeSparse(counted.counts), counted.kept));
    }
    this.#vocabulary ??= new Vocabulary(this.state.terms);
    return this.#vocabulary.count(documents, this.#split, "skip");
  }
}

export function vectorizerFormat() {
  const options = v.union([countOptions(), tfidfOptions()]);
  const state = v.pipe(
    v.strictObject({ schema: savedSchema, options, terms: v.array(v.string()), idf: v.optional(savedFloats) }),
    v.check(
      ({ terms, idf }) => !idf || (idf.length === terms.length && idf.every((value) => value > 0)),
      "the idf does not suit the terms",
    ),
  );
  return modelFormat("vectorizer", state, (checked) => new Vectorizer(checked));
}

function documentsOf(X: Frame): string[] {
  const columns = Array.from(indices(X.cols), (column) => textsOf(X, column));
  return columns.reduce((joined, texts) => joined.map((text, row) => `${text} ${texts[row]}`));
}

function checkAllText(schema: Schema, kind: string): void {
  const { name } = columnsOf(schema).find(({ type }) => type !== "text") ?? {};
  if (name === undefined) return;
  const problem = `${kind} takes text, but column ${quote(name)} holds numbers. Pick columns with columnTransformer.`;
  throw new DataError(problem, { column: name });
}

function chooseTerms(counts: SparseMatrix, terms: readonly string[], options: Settings) {
  const { minDf, maxDf, maxFeatures, vocabulary } = options;
  const [rowsWith, totals] = [new Int32Array(counts.cols), new Float64Array(counts.cols)];
  for (let at = 0; at < counts.values.length; at++) {
    rowsWith[counts.indices[at]]++;
    totals[counts.indices[at]] += counts.values[at];
  }
  const byName = (a: number, b: number) => (terms[a] < terms[b] ? -1 : 1);
  let kept = Array.from(indices(counts.cols)).filter(
    (term) => rowsWith[term] >= minDf && rowsWith[term] / counts.rows <= maxDf,
  );
  const allowed = vocabulary && new Set(vocabulary);
  if (allowed) kept = kept.filter((term) => allowed.has(terms[term]));
  if (maxFeatures) kept = kept.sort((a, b) => totals[b] - totals[a] || byName(a, b)).slice(0, maxFeatures);
  if (kept.length === 0) throw new DataError("The texts have no word left to count. Check minDf, maxDf and stopWords.");
  return { kept: kept.sort(byName), rowsWith };
}

function scaleRowsToUnitLength({ rows, indptr, values }: SparseMatrix): void {
  for (let row = 0; row < rows; row++) {
    let squares = 0;
    for (let at = indptr[row]; at < indptr[row + 1]; at++) squares += values[at] ** 2;
    const length = Math.sqrt(squares);
    for (let at = indptr[row]; at < indptr[row + 1]; at++) values[at] /= length;
  }
}
