import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readLibsvm, readTable } from "orebody/node";
import { documents, generator, publicFile } from "../support/data.js";
import { python, temporaryFolder } from "../support/peers.js";
import { within } from "../support/workloads.js";

const ROWS_PER_WRITE = 1000;

function writeLines(name, rows, lineAt, header = "") {
  const path = join(temporaryFolder(), name);
  appendFileSync(path, header);
  for (let start = 0; start < rows; start += ROWS_PER_WRITE) {
    const length = Math.min(ROWS_PER_WRITE, rows - start);
    appendFileSync(path, Array.from({ length }, (_, at) => `${lineAt(start + at)}\n`).join(""));
  }
  return { path, options: {} };
}

/** `cells(random, row)` gives a row's cells. */
function csv(rows, cells) {
  const random = generator(1);
  const header = `${cells(random, 0).map((_, at) => `x${at}`)}\n`;
  return writeLines("table.csv", rows, (row) => cells(random, row).join(), header);
}

const several = (length, cell) => Array.from({ length }, cell);
const letter = ({ below }) => String.fromCharCode(65 + below(26));
const decimal = ({ uniform }) => Math.round(uniform() * 1e6) / 1e4;
const total = (values) => values.reduce((sum, value) => (Number.isNaN(value) ? sum : sum + value), 0);

function tableSummary({ rows, columns }) {
  return [
    rows,
    columns.length,
    total(columns.filter(({ type }) => type === "number").map(({ values }) => total(values))),
  ];
}

function table(name, input, data, rest = {}) {
  return {
    name: `io/${name}`,
    input,
    data,
    ours: ({ path }) => ({ run: () => readTable(path), answer: tableSummary }),
    peer: python("pandas", "io_peer.read_csv"),
    agree: within(1e-9),
    ...rest,
  };
}

function publicTable(name, input, file, options = {}) {
  const { path, missing } = publicFile(`tables/${file}`);
  return table(name, input, () => ({ path, options }), { missing });
}

function libsvmFile(size) {
  const { X, y } = documents(size.of({ rows: 20_000, cols: 20_000 }));
  return writeLines("words.libsvm", X.rows, (row) => {
    const start = X.indptr[row];
    const cells = several(
      X.indptr[row + 1] - start,
      (_, at) => `${X.indices[start + at] + 1}:${X.values[start + at] / 8}`,
    );
    return `${y[row]} ${cells.join(" ")}`;
  });
}

function jsonLinesFile(size) {
  const random = generator(1);
  const record = () =>
    Object.fromEntries([["kind", letter(random)], ...several(9, (_, at) => [`x${at}`, decimal(random)])]);
  return writeLines("records.jsonl", size.rows(50_000), () => JSON.stringify(record()));
}

const iris = fileURLToPath(new URL("../../samples/iris.csv", import.meta.url));

export default [
  table(
    "csv",
    "500,000 x 17: a letter and 16 small whole numbers",
    (size) => csv(size.rows(500_000), (random) => [letter(random), ...several(16, () => random.below(16))]),
    { target: 1 },
  ),
  table(
    "decimals",
    "100,000 x 17, four decimals",
    (size) => csv(size.rows(100_000), (random) => several(17, () => decimal(random))),
    { target: 1 },
  ),
  table("full-precision", "50,000 x 17, 17 digits", (size) =>
    csv(size.rows(50_000), ({ normal }) => several(17, () => normal())),
  ),
  table(
    "quoted",
    "100,000 x 8 with a quoted name in each row",
    (size) =>
      csv(size.rows(100_000), (random, row) => [
        `"Doe, ${letter(random)}. ${row}"`,
        letter(random),
        ...several(6, () => decimal(random)),
      ]),
    { target: 1 },
  ),
  table(
    "all-quoted",
    "100,000 x 12, categories and numbers, every cell quoted",
    (size) =>
      csv(size.rows(100_000), (random) =>
        [...several(4, () => `group ${letter(random)}`), ...several(8, () => decimal(random))].map(
          (cell) => `"${cell}"`,
        ),
      ),
    { target: 1 },
  ),
  table("small", "iris, 150 x 5", () => ({ path: iris, options: {} })),
  publicTable("adult", "adult, 32,561 x 15, categories and missing values", "adult.data", {
    header: null,
    skipinitialspace: true,
    na_values: "?",
  }),
  publicTable("spambase", "spambase, 4,601 x 58", "spambase.data", { header: null }),
  table("json-lines", "50,000 records of 10 keys", jsonLinesFile, {
    peer: python("pandas", "io_peer.read_json_lines"),
  }),
  table("libsvm", "20,000 rows of about 50 cells", libsvmFile, {
    ours: ({ path }) => ({ run: () => readLibsvm(path), answer: ({ X }) => [X.rows, X.cols, total(X.values)] }),
    peer: python("scikit-learn", "io_peer.read_libsvm"),
  }),
];
