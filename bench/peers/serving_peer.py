import os
import pickle
import tempfile

import numpy as np
import pandas as pd
from preprocessing_peer import preparation
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC


def serving(records, y, numbers, categories, trainingRows):
    model = make_pipeline(preparation(numbers, categories), LinearSVC())
    model = pickle.loads(pickle.dumps(model.fit(pd.DataFrame(records[:trainingRows]), y[:trainingRows])))
    asked = [{name: np.nan if cell is None else cell for name, cell in row.items()} for row in records[trainingRows:]]
    return model, asked, lambda labels: np.mean(labels == y[trainingRows:])


def one_by_one(**data):
    model, asked, accuracy = serving(**data)
    return lambda: [model.predict(pd.DataFrame([record], dtype=object))[0] for record in asked], accuracy


def together(**data):
    model, asked, accuracy = serving(**data)
    return lambda: model.predict(pd.DataFrame(asked)), accuracy


def fitted(X, y, kind):
    return (RandomForestClassifier(n_jobs=2, random_state=0) if kind == "forest" else KNeighborsClassifier()).fit(X, y)


FOLDER = tempfile.TemporaryDirectory()
PATH = os.path.join(FOLDER.name, "model.pickle")


def write(model):
    with open(PATH, "wb") as file:
        pickle.dump(model, file, protocol=5)
        file.flush()
        os.fsync(file.fileno())


def read():
    with open(PATH, "rb") as file:
        return pickle.load(file)


def save(X, y, testX, testY, kind):
    model = fitted(X, y, kind)
    return lambda: write(model), lambda _: read().score(testX, testY)


def load(X, y, testX, testY, kind):
    write(fitted(X, y, kind))
    return read, lambda model: model.score(testX, testY)
