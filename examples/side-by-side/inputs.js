// Reads a file as the command does, and turns it into the plain arrays that the plain versions take.
import * as orebody from "orebody";
import { readBaskets, readDataset, readGraph } from "orebody/node";
import { Random } from "../../src/data/random.ts";

/** A table that a textbook could print is too small to hold rows out of. */
const TEXTBOOK_ROWS = 30;

const FILE_FLAGS = "format encoding delimiter header decimal missing defaultMissing sheet skipRows skipFooter".split(
  " ",
);
const picked = (flags, names) =>
  Object.fromEntries(names.flatMap((name) => (name in flags ? [[name, flags[name]]] : [])));
const fileOptions = (flags) => ({ ...picked(flags, FILE_FLAGS), onMessage: flags.note });

const isNumeric = ({ type }) => type !== "category";
const isCategory = ({ type }) => type === "category";
/** Each is a step, the words for it, and the columns that call for it. */
const IMPUTE = [orebody.simpleImputer(), "missing values are filled in", ({ missing }) => missing > 0];
const SCALE = [orebody.standardScaler(), "numbers are scaled", isNumeric];
const ENCODE = [orebody.oneHotEncoder(), "each category becomes a 0/1 column", isCategory];
const CUT = [orebody.kBinsDiscretizer({ nBins: 3 }), "each column of numbers is cut into 3 ranges", isNumeric];

/** What a plain version takes: the steps that lead there, and the types of column that it cannot use. */
const FORMS = {
  numbers: { steps: [IMPUTE, ENCODE], without: ["text"] },
  scaled: { steps: [IMPUTE, SCALE, ENCODE], without: ["text"] },
  measurements: { steps: [IMPUTE, SCALE], without: ["text", "category"] },
  mixed: { steps: [IMPUTE], without: ["text"] },
  categories: { steps: [IMPUTE, CUT], without: ["text"] },
};

async function readData(file, flags) {
  const { target, ignore, keep = [], categorical = [] } = flags;
  const types = Object.fromEntries(categorical.map((name) => [name, "category"]));
  const data = await readDataset(file, { ...fileOptions(flags), ...picked(flags, ["dateOrder", "zeroBased"]), types });
  return [data, { target, ignore, keep: [...keep, ...categorical], onMessage: flags.note }];
}

/** The positions of the rows to use, in order. */
function sampleOf(count, { rows, seed, note }) {
  const all = Array.from({ length: count }, (_, at) => at);
  if (count <= rows) return all;
  note(`Plain versions are slow, so both use a sample of ${rows} of the ${count} rows. For all, add --rows ${count}.`);
  return Random.seeded(seed, "from-scratch")
    .shuffle(all)
    .slice(0, rows)
    .toSorted((a, b) => a - b);
}

/** Learns the preparation from the rows `first`. Returns what gives any rows as a table, `X`, and as arrays, `rows`. */
function preparation(features, first, form, flags) {
  const tableOf = (at) => {
    const some = orebody.takeRows(features, at);
    return some instanceof orebody.Table ? some : orebody.toTable(orebody.toDense(some));
  };
  const training = tableOf(first);
  const unused = training.columns.filter(({ type }) => FORMS[form].without.includes(type)).map(({ name }) => name);
  const cannot = `this plain version takes no ${FORMS[form].without.join(" or ")} columns`;
  if (unused.length === training.columns.length) throw new orebody.DataError(`No column is left: ${cannot}.`);
  if (unused.length > 0) flags.note(`Left out ${unused.join(", ")}: ${cannot}.`);
  const steps = FORMS[form].steps.filter((step) => step !== SCALE || flags.scale);
  const columns = orebody.describeColumns(training.drop(...unused));
  const done = steps.filter(([, , callsForIt]) => columns.some(callsForIt)).map(([, words]) => words);
  if (done.length > 0) flags.note(`For both, ${done.join("; ")}.`);
  const model = orebody.pipeline(...steps.map(([step]) => step)).fit(training.drop(...unused));
  return (at) => {
    const X = orebody.toTable(model.transform(tableOf(at).drop(...unused)));
    const cells = X.columns.map(({ name, type }) => Array.from(X.column(name), type === "category" ? String : Number));
    return { X, rows: at.map((_, row) => cells.map((column) => column[row])) };
  };
}

/** Rows to learn from and rows to predict. `task` is the only one that the plain version can do, if it has only one. */
export const examples = (form, task) => async (file, flags) => {
  const [data, options] = await readData(file, flags);
  const problem = orebody.poseProblem(data, { ...options, task: flags.task });
  if (task && task !== problem.task) {
    const found = `predicting "${problem.target}" is ${problem.task}`;
    throw new orebody.DataError(
      `This plain version does ${task}, but ${found}. Add --target COLUMN, or --task ${task}.`,
    );
  }
  const isClasses = problem.task === "classification";
  const y = Array.from(problem.y, isClasses ? String : Number);
  const used = sampleOf(y.length, flags);
  let [train, test] = [used, used];
  if (used.length > TEXTBOOK_ROWS) {
    const split = orebody.trainTestSplit(
      orebody.takeRows(problem.X, used),
      used.map((at) => y[at]),
      { seed: flags.seed },
    );
    [train, test] = [split.train, split.test].map((side) => Array.from(side, (at) => used[at]).sort((a, b) => a - b));
  }
  const which = train === test ? "the same rows" : `${test.length} others`;
  flags.note(`Both learn "${problem.target}" from ${train.length} rows, and answer for ${which}.`);
  const prepared = preparation(problem.X, train, form, flags);
  const labels = train.map((at) => y[at]);
  const classes = isClasses ? [...new Set(labels)].sort() : undefined;
  return {
    ...prepared(train),
    y: labels,
    classes,
    /** Each class as its position in `classes`. */
    codes: classes ? labels.map((label) => classes.indexOf(label)) : labels,
    test: { ...prepared(test), y: test.map((at) => y[at]), names: test.map((at) => problem.rows[at] + 1) },
  };
};

/** Rows of numbers with nothing to predict. */
export const points = (form) => async (file, flags) => {
  const [data, options] = await readData(file, flags);
  const { X } = orebody.explore(data, options);
  const used = sampleOf(X.rows, flags);
  return { ...preparation(X, used, form, flags)(used), names: used.map((at) => at + 1) };
};

export async function baskets(file, flags) {
  const all = await readBaskets(file, fileOptions(flags));
  return { baskets: sampleOf(all.length, flags).map((at) => all[at]) };
}

export async function links(file, flags) {
  return { graph: await readGraph(file, fileOptions(flags)) };
}

/** A seeded stand-in for Math.random. */
export function randomFrom(seed) {
  const random = Random.seeded(seed, "from-scratch");
  return () => random.uniform();
}
