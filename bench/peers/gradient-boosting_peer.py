"""Each library grows 100 rounds of trees with up to 31 leaves, best first, on 255 bins, with no early stopping."""
import numpy as np
from sklearn.metrics import log_loss, mean_squared_error


def lightgbm(categories, regression):
    from lightgbm import LGBMClassifier, LGBMRegressor

    learner = (LGBMRegressor if regression else LGBMClassifier)(verbose=-1, n_jobs=0)  # 0 leaves it to OpenMP.
    return lambda X, y: learner.fit(X, y, categorical_feature=categories)


def xgboost(categories, regression):
    from xgboost import XGBClassifier, XGBRegressor

    def fit(X, y):
        types = ["c" if column in categories else "q" for column in range(X.shape[1])]
        options = dict(learning_rate=0.1, max_leaves=31, max_depth=0, grow_policy="lossguide", max_bin=255)
        coded = dict(enable_categorical=True, feature_types=types) if categories else {}
        return (XGBRegressor if regression else XGBClassifier)(**options, **coded).fit(X, y)

    return fit


def scikit_learn(categories, regression):
    from sklearn.ensemble import HistGradientBoostingClassifier, HistGradientBoostingRegressor

    booster = HistGradientBoostingRegressor if regression else HistGradientBoostingClassifier
    return booster(early_stopping=False, categorical_features=categories or None).fit


def timed_by(library):
    def timed(X, y, testX, testY, step, categories, regression):
        fit = library(categories, regression)
        predict = lambda model: model.predict(testX) if regression else model.predict_proba(testX)
        loss = lambda predicted: (mean_squared_error if regression else log_loss)(testY, predicted)
        y = y if regression else np.unique(y, return_inverse=True)[1]
        if step == "fit":
            return lambda: fit(X, y), lambda model: loss(predict(model))
        model = fit(X, y)
        return lambda: predict(model), loss

    return timed


with_lightgbm, with_xgboost, with_scikit_learn = map(timed_by, [lightgbm, xgboost, scikit_learn])
