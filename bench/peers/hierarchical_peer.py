import fastcluster


def linkage(X, method):
    # linkage_vector keeps no table of distances, but has only these two of the four.
    build = fastcluster.linkage_vector if method in ("ward", "single") else fastcluster.linkage
    return lambda: build(X, method), lambda merges: [merges[:, 2].sum(), merges[-1, 2]]
