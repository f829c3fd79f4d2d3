// Compiled against the built declarations, and never run. A marked line that compiles is itself an error.
import type * as orebody from "orebody";
import {
  autoPipeline,
  calibrated,
  cart,
  cartRegressor,
  crossValidate,
  defineLearner,
  fitAsync,
  type Grid,
  gridSearch,
  gridSearchAsync,
  integer,
  kMeans,
  knn,
  type Learner,
  option,
  pca,
  pipeline,
  randomSearch,
  standardScaler,
  svmRegressor,
  type Table,
  withIntervals,
  withThreshold,
} from "orebody";

type Species = "cat" | "dog";
declare const X: number[][];
declare const species: Species[];
declare const flags: boolean[];
declare const prices: number[];
declare const table: Table;
declare const anyLearner: Learner;
declare const anyGrid: Grid;

/** Compiles only if the two types are the same, which `any` and `never` are not. */
declare function exactly<Expected>(): <Actual>(
  value: Actual,
  ...mismatch: (<T>() => T extends Actual ? 1 : 2) extends <T>() => T extends Expected ? 1 : 2 ? [] : [never]
) => void;

// Labels keep their type.
exactly<Species[]>()(cart().fit(X, species).predict(X));
exactly<Species[]>()(pipeline(standardScaler(), knn()).fit(X, species).predict(X));
exactly<boolean[]>()(autoPipeline(knn()).fit(X, flags).predict(X));
exactly<Species[]>()(autoPipeline(pipeline(pca(), knn())).fit(X, species).predict(X));
exactly<Species[]>()(gridSearch(autoPipeline(knn()), { nNeighbors: [1, 3] }, X, species).model.predict(X));
exactly<Species[]>()(randomSearch(cart(), { maxDepth: { min: 1, max: 5 } }, X, species).model.predict(X));
exactly<Species[]>()((await gridSearchAsync(cart(), { maxDepth: [1] }, X, species)).model.predict(X));
exactly<Species[]>()((await fitAsync(autoPipeline(knn()), X, species)).predict(X));
autoPipeline(svmRegressor()).fit(X, prices).predict(X).subarray(1);
pipeline(standardScaler(), kMeans()).fit(X).labels.subarray(1);
// @ts-expect-error
exactly<string[]>()(cart().fit(X, species).predict(X));

// Each task asks for its targets.
// @ts-expect-error
cart().fit(X);
// @ts-expect-error
autoPipeline(knn()).fit(X);
// @ts-expect-error
cartRegressor().fit(X, species);
// @ts-expect-error
pipeline(standardScaler(), cartRegressor()).fit(X, species);
cartRegressor().fit(table, table.column("price"));
crossValidate(autoPipeline(cartRegressor()), X, prices);
autoPipeline(anyLearner).fit(X);

// Options and grids are spelt rightly.
// @ts-expect-error
cart({ maxDeep: 2 });
// @ts-expect-error
cart({ criterion: "ginny" });
// @ts-expect-error
gridSearch(cart(), { maxDepth: [1], maxDeep: [1, 2] }, X, species);
// @ts-expect-error
gridSearch(autoPipeline(pipeline(pca(), knn())), [{ nNeighbors: [1] }, { neighbours: [3] }], X, species);
// @ts-expect-error
randomSearch(pipeline(pca(), knn()), { nComponents: { min: 1, max: 2 } }, X, species);
gridSearch(pipeline(pca(), knn()), [{ "pca.nComponents": [1, 2] }, { nNeighbors: [3] }], X, species);
gridSearch(({ k }: { k: number }) => knn({ nNeighbors: k }), { k: [1, 3] }, X, species);
gridSearch(cart(), anyGrid, X, species);
gridSearch(anyLearner, { anything: [1] }, X, species);

// A grid may name every option that a learner's function takes.
type Unsearchable = {
  [Name in keyof typeof orebody]: (typeof orebody)[Name] extends {
    definition: object;
    (options?: infer Given): { options: infer Kept };
  }
    ? `${Name}.${Exclude<keyof NonNullable<Given>, keyof Kept> & string}`
    : never;
}[keyof typeof orebody];
declare const unsearchable: Unsearchable[];
exactly<never[]>()(unsearchable);

// A user's learner is typed as the built-in ones are.
const nth = defineLearner({
  kind: "nth",
  task: "classification",
  summary: "Always predicts the class of one training row.",
  options: () => ({ row: option("Which row.", integer({ min: 0 }), 0) }),
  fit: ({ codes }, { row }) => ({ code: codes[row] }),
  model: { predict: ({ code }, rows) => new Int32Array(rows.rows).fill(code) },
});
exactly<Species[]>()(nth({ row: 1 }).fit(X, species).predict(X));
// @ts-expect-error
gridSearch(nth(), { rows: [1] }, X, species);

const decided = withThreshold(calibrated(autoPipeline(cart())), { scoring: "f1" }).fit(X, species);
decided.predict(X) satisfies Species[];
decided.predictProba(X).cols satisfies number;
pipeline(standardScaler(), withThreshold(knn())).fit(X, flags).threshold satisfies number;
autoPipeline(withIntervals(cartRegressor())).fit(X, prices).predictInterval(X).cols satisfies number;
gridSearch(calibrated(cart()), { maxDepth: [1, 2] }, X, species).model.predict(X) satisfies Species[];
// @ts-expect-error
withIntervals(cartRegressor()).fit(X, species);
// @ts-expect-error
calibrated(cartRegressor());
// @ts-expect-error
withThreshold(autoPipeline(cartRegressor()));
// @ts-expect-error
withIntervals(cart());
