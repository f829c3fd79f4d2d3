/** Many classes, wide sparse rows, many models, many columns and many rules. */
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import {
  associationRules,
  configure,
  fpGrowth,
  gaussianNB,
  multinomialNB,
  pca,
  randomForest,
  svm,
  toSparse,
} from "orebody";
import { blobs, generator } from "../../test/support/data.js";

function manyClasses(classes, threads) {
  const run = () => {
    configure({ threads });
    const { X, y } = blobs({ rows: 12_000, cols: 10, classes, spread: 6 });
    const model = svm().fit(X.slice(0, 4 * classes), y.slice(0, 4 * classes));
    const start = performance.now();
    const right = model.predict(X).filter((label, row) => label === y[row]).length;
    assert(right > 0.9 * X.length);
    return `predicting takes ${((performance.now() - start) / 1000).toFixed(1)} s`;
  };
  return { name: `svm: ${classes} classes, 12,000 rows, threads: ${threads}`, run };
}

function manyModels(learner) {
  const run = () => {
    const { X, y } = blobs({ rows: 12, classes: 2 });
    const counts = X.map((row) => row.map(Math.abs));
    const rows = learner.traits.sparse ? toSparse(counts) : counts;
    const models = Array.from({ length: 20_000 }, () => learner.fit(rows, y));
    const answers = models.map((model) => model.predict?.(rows) ?? model.transform(rows));
    assert.deepEqual(answers.at(-1), answers[0]);
  };
  return { name: `20,000 models: ${learner.kind}`, run };
}

/** The command on a file of these lines. Its arguments are given the path of a file to write. */
function onFile(name, file, lines, commandFor) {
  const run = (folder) => {
    writeFileSync(join(folder, file), `${lines().join("\n")}\n`);
    const [verb, ...flags] = commandFor((output) => join(folder, output));
    return { command: [verb, join(folder, file), ...flags] };
  };
  return { name, run };
}

function hashedLines() {
  const { uniform } = generator(1);
  return Array.from({ length: 2000 }, (_, row) => {
    const noise = Array.from({ length: 10 }, () => 5 + Math.floor(uniform() * (2 ** 24 - 5)));
    const columns = [...new Set([1 + (row % 4), ...noise])].sort((a, b) => a - b);
    return `${row % 4} ${columns.map((column) => `${column}:1`).join(" ")}`;
  });
}

const hashed = (...command) =>
  onFile(`2,000 rows hashed to 2^24: ${command.join(" ")}`, "hashed.libsvm", hashedLines, () => command);

const wideLines = () => blobs({ rows: 2000, cols: 300, classes: 4 }).X.map((row) => row.join(","));

/** Twelve items that always go together: 523,250 rules. */
const basket = Array.from({ length: 12 }, (_, at) => `item${at}`);
const rules = (name, flagsFor) =>
  onFile(
    `523,250 rules: ${name}`,
    "baskets.dat",
    () => new Array(10).fill(basket.join(" ")),
    (pathOf) => ["rules", "--min-support", "0.8", "--min-confidence", "0.5", ...flagsFor(pathOf)],
  );

export default [
  manyClasses(120, 2),
  manyClasses(500, 1),
  manyClasses(500, 2),
  hashed("cluster"),
  hashed("compare"),
  hashed("reduce"),
  ...[gaussianNB(), multinomialNB(), svm(), randomForest({ nEstimators: 3 }), pca()].map(manyModels),
  onFile("2,000 x 300: cluster --algorithm em", "wide.csv", wideLines, () => ["cluster", "--algorithm", "em"]),
  { name: "523,250 rules: library", run: () => assert.equal(associationRules(fpGrowth([basket])).length, 523_250) },
  rules("rules --json", () => ["--json"]),
  rules("rules --out", (pathOf) => ["--out", pathOf("rules.csv")]),
];
