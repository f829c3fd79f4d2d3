import kmedoids
from sklearn.metrics import pairwise_distances


def faster_pam(X, k, metric):
    return lambda: kmedoids.fasterpam(pairwise_distances(X, metric=metric), k, random_state=0), lambda found: found.loss
