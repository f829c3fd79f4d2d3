import { calibrated, naiveBayes } from "orebody";
import { test } from "vitest";
import { blobs } from "../support/data.js";
import { expectClose, flat } from "../support/expect.js";

test.each(["sigmoid", "isotonic"])("the %s curve does not depend on the weights' units", (method) => {
  const { X, y } = blobs({ rows: 200, classes: 2, spread: 0.5 });
  const inUnits = (unit) =>
    flat(
      calibrated(naiveBayes(), { method })
        .fit(X, y, { sampleWeight: y.map(() => unit) })
        .predictProba(X),
    );
  for (const unit of [2 ** -600, 2 ** 600]) expectClose(inUnits(unit), inUnits(1), 1e-6);
});
