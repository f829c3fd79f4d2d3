/** What a fixture's model answers, as a flat list of labels and numbers for each method that the fixture records. */
export function answersOf(loadModel, fixture) {
  const model = loadModel(JSON.stringify(fixture.model));
  if (!fixture.queries) return [[JSON.stringify(model.top ? model.top(100) : [...model])]];
  return Object.keys(fixture.answers).map((method) => {
    const output = method === "neighbours" ? model.kneighbors(fixture.queries).indices : model[method](fixture.queries);
    return Array.from(output.data ?? (output.indptr ? output.values : output));
  });
}
