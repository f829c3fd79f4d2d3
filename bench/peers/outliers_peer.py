import numpy as np
from joblib import parallel_backend
from sklearn.ensemble import IsolationForest
from sklearn.neighbors import LocalOutlierFactor


def isolate(X, options):
    forest = IsolationForest(max_samples=options.get("maxSamples", "auto"), random_state=0)
    return lambda: forest.fit(X).score_samples(X), np.mean


def isolate_on_threads(X, options):
    run, answer = isolate(X, options)

    def on_threads():
        # Scoring ignores n_jobs, and takes its threads from here.
        with parallel_backend("threading", n_jobs=2):
            return run()

    return on_threads, answer


def factors(X, options):
    jobs = 2 if X.shape[0] > 500 else None  # Starting joblib's threads takes longer than a small fit.
    return lambda: LocalOutlierFactor(n_jobs=jobs).fit(X).negative_outlier_factor_, np.mean
