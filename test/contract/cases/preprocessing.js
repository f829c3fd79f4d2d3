import * as orebody from "orebody";

const { autoPipeline, columnTransformer, gaussianNB, oneHotEncoder, pipeline, simpleImputer, standardScaler } = orebody;

const groups = [
  { columns: ["a", "b"], step: pipeline(simpleImputer(), standardScaler()) },
  { columns: ["c"], step: oneHotEncoder() },
];

export default [
  { learner: standardScaler() },
  { learner: standardScaler(), input: "mixed", name: "mixed", gapsInOutput: true },
  { learner: orebody.minMaxScaler({ featureRange: [-1, 1] }) },
  { learner: orebody.maxAbsScaler() },
  { learner: orebody.robustScaler() },
  { learner: simpleImputer(), input: "mixed" },
  { learner: simpleImputer({ strategy: "median" }), input: "gappy", name: "median" },
  { learner: oneHotEncoder(), input: "mixed", gapsInOutput: true },
  { learner: orebody.ordinalEncoder(), input: "categories", gapsInOutput: true },
  { learner: orebody.targetEncoder(), input: "mixed", gapsInOutput: true },
  { learner: orebody.dateParts(), input: "dates" },
  { learner: orebody.kBinsDiscretizer() },
  { learner: orebody.selectColumns({ drop: [1] }) },
  { learner: orebody.selectKBest({ k: 2, scoreFunc: "f_classif" }) },
  { learner: orebody.selectKBest({ k: 2, scoreFunc: "info_gain" }), name: "info_gain" },
  { learner: orebody.selectKBest({ k: 2, scoreFunc: "chi2" }), input: "counts", name: "chi2" },
  {
    learner: orebody.varianceThreshold(),
    refuses: { oneRow: /No column is left/, constantColumns: /No column is left/ },
  },
  { learner: columnTransformer(groups), input: "mixed" },
  { learner: pipeline(standardScaler(), gaussianNB()) },
  { learner: autoPipeline(gaussianNB()), input: "mixed" },
  {
    learner: autoPipeline(orebody.multinomialNB()),
    input: "strings",
    name: "text",
    weightsAreNotRepeats: "weights do not choose the words",
  },
  { learner: orebody.countVectorizer({ ngramRange: [1, 2] }), input: "text" },
  { learner: orebody.tfidfVectorizer(), input: "strings" },
];
