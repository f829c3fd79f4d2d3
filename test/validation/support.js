import { readTable } from "orebody/node";

export async function sample(name, target) {
  const table = await readTable(`samples/${name}.csv`);
  const column = target ?? table.names.at(-1);
  return { X: table.drop(column), y: table.column(column) };
}

export const range = (length) => Array.from({ length }, (_, at) => at);

/** A result without its timings, which are all that may differ from one way of running it to another. */
export function untimed({ seconds, results, points, model, bestLearner, experiment, ...rest }) {
  const learners = JSON.stringify([bestLearner, experiment], ["kind", "options", "data", "fingerprint"]);
  const curve = points?.map(({ value, train, test }) => [value, untimed(train), untimed(test)]);
  return { ...rest, curve, results: results?.map(untimed), model: model?.toJSON(), learners };
}

/** A user's own learner on rows whose first cell is their position. It notes which it is fitted on and asked about. */
export function spy(task = "classification") {
  const fits = [];
  const fit = (X, y, options) => {
    const seen = { train: X.map(([row]) => row), test: [], options };
    fits.push(seen);
    const predict = (rows) => {
      seen.test = rows.map(([row]) => row);
      return rows.map(() => y[0]);
    };
    return { predict };
  };
  return { fits, learner: { kind: "spy", task, options: {}, traits: { weights: true }, fit } };
}
