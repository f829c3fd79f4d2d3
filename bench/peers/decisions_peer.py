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


def calibrated(learner, method, X, y, XTest, yTest):
    wrapped = CalibratedClassifierCV(LEARNERS[learner](), method=method, cv=KFold(), ensemble=False)
    return lambda: wrapped.fit(X, y), lambda model: -log_loss(yTest, model.predict_proba(XTest))


def threshold(learner, X, y, XTest, yTest):
    wrapped = TunedThresholdClassifierCV(LEARNERS[learner](), scoring="f1", cv=KFold())
    return lambda: wrapped.fit(X, y), lambda model: f1_score(yTest, model.predict(XTest))
