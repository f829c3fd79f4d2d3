from sklearn.calibration import CalibratedClassifierCV
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import f1_score, log_loss
from sklearn.model_selection import KFold, TunedThresholdClassifierCV
from sklearn.naive_bayes import GaussianNB
from sklearn.svm import LinearSVC

LEARNERS = {
    "gaussianNB": GaussianNB,
    "linearSvm": LinearSVC,
    "forest": lambda: RandomForestClassifier(20, random_state=0, n_jobs=-1),
}


def calibrated(learner, method, X, y, testX, testY):
    wrapped = CalibratedClassifierCV(LEARNERS[learner](), method=method, cv=KFold(), ensemble=False)
    return lambda: wrapped.fit(X, y), lambda model: -log_loss(testY, model.predict_proba(testX))


def threshold(learner, X, y, testX, testY):
    wrapped = TunedThresholdClassifierCV(LEARNERS[learner](), scoring="f1", cv=KFold())
    return lambda: wrapped.fit(X, y), lambda model: f1_score(testY, model.predict(testX))
