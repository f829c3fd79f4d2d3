import numpy as np
from sklearn.cluster import KMeans, MiniBatchKMeans
from sklearn.metrics import pairwise_distances_argmin_min, silhouette_score


def inertia(model):
    return model.inertia_


def lloyd(X, init, rounds):
    def measured(model):
        """oneDAL's own figure is not the inertia of its centres when the rows are sparse."""
        return np.square(pairwise_distances_argmin_min(X, model.cluster_centers_)[1]).sum()

    return lambda: KMeans(len(init), init=init, n_init=1, max_iter=rounds, tol=0).fit(X), measured


def defaults(X, k, nested=False):
    rows = X.tolist() if nested else X
    return lambda: KMeans(k, n_init=3, random_state=0).fit(rows), inertia


def query(X, init, method):
    model = KMeans(len(init), init=init, n_init=1).fit(init)
    return lambda: getattr(model, method)(X), lambda result: float(np.sum(result))


def mini_batch(X, k):
    return lambda: MiniBatchKMeans(k, random_state=0).fit(X), inertia


def stream(X, k, batch):
    def run():
        model = MiniBatchKMeans(k, random_state=0)
        for start in range(0, X.shape[0], batch):
            model.partial_fit(X[start : start + batch])
        return model

    return run, lambda model: -model.score(X)


def silhouette(X, y):
    return lambda: silhouette_score(X, y), float
