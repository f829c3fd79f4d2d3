import { readFileSync } from "node:fs";
import {
  autoPipeline,
  knn,
  minMaxScaler,
  oneHotEncoder,
  robustScaler,
  simpleImputer,
  standardScaler,
  Table,
  tfidfVectorizer,
  toRows,
} from "orebody";
import { blobs, generator, publicFile } from "../support/data.js";
import { python } from "../support/peers.js";
import { customers } from "../support/records.js";
import { within } from "../support/workloads.js";

const STEPS = { standardScaler, minMaxScaler, robustScaler, simpleImputer };

/** The order of the columns is each side's own, so results are compared by their size and their sum of squares. */
const summary = ({ rows, cols, data, values = data }) => [rows, cols, values.reduce((sum, x) => sum + x * x, 0)];

const numbers = (rows, cols) => (size) => ({ X: blobs(size.of({ rows, cols, centres: 3 })).X });

function gappy(size) {
  const { X } = numbers(200_000, 30)(size);
  const { uniform } = generator(2);
  return { X: { ...X, data: X.data.map((value) => (uniform() < 0.1 ? Number.NaN : value)) } };
}

const fitAndTransform = (step, X) => ({ run: () => step.fit(X).transform(X), answer: summary });

/** `kind` names our step, and with a capital letter scikit-learn's. */
const numeric = (name, input, kind, make, { options = {}, nested = false } = {}) => ({
  name,
  input: `${input}, ${[kind, ...Object.values(options)].join(" ")}, fit and transform`,
  data: (size) => ({ ...make(size), kind, options, nested }),
  ours: ({ X }) => fitAndTransform(STEPS[kind](options), nested ? toRows(X) : X),
  peer: "numeric",
});

const sms = publicFile("tables/SMSSpamCollection");
const messages = (size) => {
  const texts = readFileSync(sms.path, "utf8").match(/(?<=\t).*/g);
  return { texts: Array.from({ length: texts.length * size.scale }, (_, at) => texts[at % texts.length]) };
};

const preparing = (X, y) => ({
  run: () => autoPipeline(knn()).fit(X, y),
  answer: (model) => summary(model.prepare(X)),
});

export default [
  numeric("standard", "200,000 x 30", "standardScaler", numbers(200_000, 30)),
  numeric("min-max", "200,000 x 30", "minMaxScaler", numbers(200_000, 30)),
  numeric("robust", "200,000 x 30", "robustScaler", numbers(200_000, 30)),
  numeric("small", "150 x 4", "standardScaler", numbers(150, 4)),
  numeric("arrays", "100,000 x 30 as nested arrays", "standardScaler", numbers(100_000, 30), { nested: true }),
  numeric("impute-mean", "200,000 x 30, a tenth missing", "simpleImputer", gappy),
  numeric("impute-median", "the same", "simpleImputer", gappy, { options: { strategy: "median" } }),
  {
    name: "one-hot",
    input: "a table of 100,000 rows and 4 categories, fit and transform",
    data: (size) => customers(size.rows(100_000)),
    ours: ({ records, categories }) =>
      fitAndTransform(oneHotEncoder(), Table.fromRecords(records).select(...categories)),
    peer: "one_hot",
  },
  {
    name: "auto",
    input: "a table of 100,000 rows, 6 numbers and 4 categories with missing values: scale, encode, impute and fit kNN",
    data: (size) => customers(size.rows(100_000)),
    ours: ({ records, y }) => preparing(Table.fromRecords(records), y),
    peer: "mixed_table",
  },
  {
    name: "records",
    input: "the same from an array of records",
    data: (size) => customers(size.rows(100_000)),
    ours: ({ records, y }) => preparing(records, y),
    peer: "mixed_records",
  },
  {
    name: "tf-idf",
    input: "SMSSpamCollection, fit and transform",
    missing: sms.missing,
    data: messages,
    ours: ({ texts }) => fitAndTransform(tfidfVectorizer(), texts),
    peer: "tf_idf",
    // The two split words a little differently, as in "don't", so their vocabularies differ by some percent.
    agree: within(0.1),
  },
  ...[
    ["char", [1, 3]],
    ["char_wb", [2, 5]],
  ].map(([analyzer, ngramRange]) => ({
    name: `tf-idf-${analyzer.replace("_", "-")}`,
    input: `SMSSpamCollection, ${analyzer} n-grams of ${ngramRange.join(" to ")}, fit and transform`,
    missing: sms.missing,
    data: (size) => ({ ...messages(size), analyzer, ngramRange }),
    ours: ({ texts }) => fitAndTransform(tfidfVectorizer({ analyzer, ngramRange }), texts),
    peer: "tf_idf_characters",
  })),
].map(({ name, peer, ...workload }) => ({
  name: `preprocessing/${name}`,
  peer: python("scikit-learn", `preprocessing_peer.${peer}`),
  agree: within(1e-9),
  ...workload,
}));
