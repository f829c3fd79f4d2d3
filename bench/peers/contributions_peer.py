import numpy as np
from xgboost import DMatrix, XGBClassifier


def boosted(X, y, testX, testY, categories):
    types = ["c" if column in categories else "q" for column in range(X.shape[1])]
    coded = dict(enable_categorical=True, feature_types=types) if categories else {}
    options = dict(learning_rate=0.1, max_leaves=31, max_depth=0, grow_policy="lossguide", max_bin=255)
    booster = XGBClassifier(**options, **coded).fit(X, np.unique(y, return_inverse=True)[1]).get_booster()
    # The last column is the base.
    mean_size = lambda values: float(np.abs(values[:, :-1]).sum(axis=1).mean())
    return lambda: booster.predict(DMatrix(testX, **coded), pred_contribs=True), mean_size
