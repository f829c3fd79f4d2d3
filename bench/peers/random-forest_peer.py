import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor


def fit(X, y, testX, testY, options={}, regression=False, **_):
    forest = RandomForestRegressor if regression else RandomForestClassifier
    learner = forest(**{"random_state": 0, "n_jobs": 2, **options})
    return lambda: learner.fit(X, y), lambda model: model.score(testX, testY)


def predict(X, y, testX, testY):
    model = RandomForestClassifier(random_state=0, n_jobs=2).fit(X, y)
    return lambda: model.predict(testX), lambda predicted: np.mean(predicted == testY)


def predict_singly(X, y, testX, testY, calls):
    model = RandomForestClassifier(random_state=0, n_jobs=2).fit(X, y).set_params(n_jobs=1)  # Threads only slow one row.
    rows = [row.reshape(1, -1) for row in testX[:calls]]
    return lambda: [model.predict(row)[0] for row in rows], lambda _: model.score(testX, testY)
