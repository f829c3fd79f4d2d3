"""Times one peer function on the data described on standard input, by the rule of support/timing.js.

Compiled code needs no warming up, so a call that takes over two seconds is run once.
"""
import importlib
import json
import sys
import time
import warnings

import numpy as np

MIN_RUNS, MAX_RUNS, MIN_SECONDS, LONG_SECONDS = 3, 200, 1, 2


def revive(value):
    if "dtype" in value:
        return np.fromfile(value["file"], dtype=value["dtype"])
    if "indptr" in value:
        from scipy.sparse import csr_matrix

        return csr_matrix((value["values"], value["indices"], value["indptr"]), shape=(value["rows"], value["cols"]))
    if {"rows", "cols", "data"} <= value.keys():
        return value["data"].reshape(value["rows"], value["cols"])
    return value


def timed(run):
    start = time.perf_counter()
    result = run()
    return result, time.perf_counter() - start


warnings.simplefilter("ignore")
if "--onedal" in sys.argv:
    from sklearnex import patch_sklearn

    patch_sklearn(verbose=False)
module, function = sys.argv[1].split(".")
run, answer = getattr(importlib.import_module(module), function)(**json.load(sys.stdin, object_hook=revive))
result, first = timed(run)
times = [first] if first > LONG_SECONDS else []
while first <= LONG_SECONDS and len(times) < MAX_RUNS and (len(times) < MIN_RUNS or sum(times) < MIN_SECONDS):
    times.append(timed(run)[1])
print(json.dumps({"seconds": sorted(times)[len(times) // 2], "answer": answer(result)}, default=lambda v: v.tolist()))
