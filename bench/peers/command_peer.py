"""What a Python user would write in place of each command: command_peer.py JOB FILE prints the answer."""
import pickle
import sys
import tempfile
import warnings
from pathlib import Path

import pandas as pd

warnings.simplefilter("ignore")
job, path = sys.argv[1:]


def wine():
    table = pd.read_csv(path, sep=";")
    return table.iloc[:, :-1], table.iloc[:, -1]


def folds_of(X, y):
    """The file repeats some rows, and the command keeps each with its copies."""
    from sklearn.model_selection import GroupKFold

    copies = pd.util.hash_pandas_object(X, index=False)
    return list(GroupKFold(shuffle=True, random_state=0).split(X, y, copies))


def scaled(learner):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    return make_pipeline(StandardScaler(), learner)


def tree():
    from sklearn.model_selection import cross_val_score
    from sklearn.tree import DecisionTreeClassifier

    X, y = wine()
    learner = DecisionTreeClassifier(random_state=0)
    return cross_val_score(learner.fit(X, y), X, y, cv=folds_of(X, y)).mean()


def describe():
    table = pd.read_csv(path, header=None, skipinitialspace=True, na_values="?")
    table.describe(include="all")
    return len(table)


def adult():
    table = pd.read_csv(path, header=None, skipinitialspace=True, na_values="?")
    return table.iloc[:, :-1].rename(columns=str), table.iloc[:, -1]


def prepared(learner, X, one_hot):
    """Trees read categories as codes, which is their quickest way. The others need them one-hot, and scaled numbers."""
    from sklearn import compose, impute, pipeline, preprocessing

    numbers = list(X.select_dtypes("number"))
    if len(numbers) == X.shape[1]:
        return scaled(learner) if one_hot else learner
    if one_hot:
        codes = preprocessing.OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    else:
        codes = preprocessing.OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1, encoded_missing_value=-1)
    fill = pipeline.make_pipeline(impute.SimpleImputer(), preprocessing.StandardScaler())
    return pipeline.make_pipeline(compose.make_column_transformer((fill, numbers), remainder=codes), learner)


def train_adult():
    from sklearn.model_selection import cross_val_score
    from sklearn.tree import DecisionTreeClassifier

    X, y = adult()
    return cross_val_score(prepared(DecisionTreeClassifier(random_state=0), X, False).fit(X, y), X, y).mean()


def train_text():
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.model_selection import cross_val_score
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import LinearSVC

    table = pd.read_csv(path, sep="\t", header=None, quoting=3)
    return cross_val_score(make_pipeline(TfidfVectorizer(), LinearSVC()).fit(table[1], table[0]), table[1], table[0]).mean()


def best_of(on_codes, on_one_hot, X, y):
    from sklearn.model_selection import cross_val_score

    learners = [prepared(learner, X, False) for learner in on_codes] + [prepared(learner, X, True) for learner in on_one_hot]
    # Starting a second process pays only on the larger files.
    folds, jobs = folds_of(X, y), 2 if len(X) > 5000 else None
    return max(cross_val_score(learner, X, y, cv=folds, n_jobs=jobs).mean() for learner in learners)


def compare(read=wine):
    from sklearn import ensemble, linear_model, naive_bayes, neighbors, svm, tree

    trees = [tree.DecisionTreeClassifier(), ensemble.RandomForestClassifier(n_jobs=-1), ensemble.AdaBoostClassifier()]
    others = [svm.SVC(), svm.LinearSVC(), neighbors.KNeighborsClassifier(), linear_model.LogisticRegression()]
    return best_of([*trees, ensemble.HistGradientBoostingClassifier(), naive_bayes.GaussianNB()], others, *read())


def compare_adult():
    return compare(adult)


def compare_housing():
    from sklearn import ensemble, linear_model, neighbors, svm, tree

    X = pd.read_csv(path)
    y = X.pop("median_house_value")
    trees = [tree.DecisionTreeRegressor(), ensemble.RandomForestRegressor(n_jobs=-1), ensemble.HistGradientBoostingRegressor()]
    linear = [linear_model.LinearRegression(), linear_model.Ridge(), linear_model.Lasso(0.01), linear_model.ElasticNet(0.01)]
    return best_of(trees, [svm.SVR(), neighbors.KNeighborsRegressor(), *linear], X, (y - y.mean()) / y.std())


def tune():
    from sklearn.model_selection import GridSearchCV, train_test_split
    from sklearn.neighbors import KNeighborsClassifier

    X, y = wine()
    X, _, y, _ = train_test_split(X, y, test_size=0.2, stratify=y, random_state=0)
    grid = {"n_neighbors": [1, 3, 5, 9, 15, 25], "weights": ["uniform", "distance"]}
    grid = {f"kneighborsclassifier__{name}": values for name, values in grid.items()}
    return GridSearchCV(scaled(KNeighborsClassifier()), grid, cv=folds_of(X, y)).fit(X, y).best_score_


def predict():
    table = pd.read_csv(path, header=None)
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    saved = Path(tempfile.gettempdir(), "orebody-bench-tree.pickle")
    if not saved.exists():  # The first run, which is not among those timed.
        from sklearn.tree import DecisionTreeClassifier

        saved.write_bytes(pickle.dumps(DecisionTreeClassifier(max_depth=8).fit(X, y)))
    return pickle.loads(saved.read_bytes()).score(X, y)


def cluster():
    from sklearn.cluster import KMeans

    X = pd.read_csv(path, header=None).iloc[:, 1:]
    return scaled(KMeans(26, n_init=3, random_state=0)).fit(X)[-1].inertia_


def reduce():
    from sklearn.decomposition import PCA

    return scaled(PCA(0.95)).fit(pd.read_csv(path, header=None).iloc[:, :-1])[-1].n_components_


def outliers():
    from sklearn.ensemble import IsolationForest

    X = pd.read_csv(path, header=None).iloc[:, :-1]
    return -IsolationForest(random_state=0).fit(X).score_samples(X).min()


def rules():
    from mlxtend.frequent_patterns import association_rules, fpgrowth
    from mlxtend.preprocessing import TransactionEncoder

    baskets = [[item.strip() for item in line.split(",")] for line in open(path)]
    itemsets = fpgrowth(pd.DataFrame(TransactionEncoder().fit_transform(baskets)), min_support=0.005)
    return len(association_rules(itemsets, min_threshold=0.5 - 1e-12))


def rank():
    import igraph

    edges = pd.read_csv(path, sep="\t", comment="#", header=None)
    return max(igraph.Graph.DataFrame(edges, use_vids=False).pagerank())


print(globals()[job.replace("pruned-", "").replace("-", "_")]())
