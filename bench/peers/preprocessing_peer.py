import pandas as pd
from scipy.sparse import issparse
from sklearn import impute, preprocessing
from sklearn.compose import make_column_transformer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline


def summary(X):
    return [*X.shape, ((X.data if issparse(X) else X) ** 2).sum()]


def numeric(X, kind, options, nested):
    step = getattr(impute if kind == "simpleImputer" else preprocessing, kind[0].upper() + kind[1:])
    rows = X.tolist() if nested else X
    return lambda: step(**options).fit_transform(rows), summary


def one_hot(records, y, numbers, categories):
    table = pd.DataFrame(records)[categories].astype("category")
    return lambda: preprocessing.OneHotEncoder(sparse_output=False).fit_transform(table), summary


def preparation(numbers, categories):
    scale = make_pipeline(preprocessing.StandardScaler(), impute.SimpleImputer(strategy="constant"))
    encode = preprocessing.OneHotEncoder(sparse_output=False, handle_unknown="ignore")
    return make_column_transformer((scale, numbers), (encode, categories))


def mixed(read, y, numbers, categories):
    def fit():
        return make_pipeline(preparation(numbers, categories), KNeighborsClassifier()).fit(read(), y)

    return fit, lambda model: summary(model[0].transform(read()))


def mixed_table(records, y, numbers, categories):
    table = pd.DataFrame(records).astype(dict.fromkeys(categories, "category"))
    return mixed(lambda: table, y, numbers, categories)


def mixed_records(records, y, numbers, categories):
    return mixed(lambda: pd.DataFrame(records), y, numbers, categories)


def tf_idf(texts):
    return lambda: TfidfVectorizer().fit_transform(texts), summary


def tf_idf_characters(texts, analyzer, ngramRange):
    return lambda: TfidfVectorizer(analyzer=analyzer, ngram_range=tuple(ngramRange)).fit_transform(texts), summary
