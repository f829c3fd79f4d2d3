import numpy as np
from sklearn import linear_model
from sklearn.metrics import log_loss


def fit(estimator, options, X, y):
    learner = getattr(linear_model, estimator)(**options)
    return lambda: learner.fit(X, y), lambda model: quality(model, X, y)


def quality(model, X, y):
    if hasattr(model, "classes_"):
        return -log_loss(y, model.predict_proba(X))
    return 1 - np.mean((y - model.predict(X)) ** 2) / np.var(y)
