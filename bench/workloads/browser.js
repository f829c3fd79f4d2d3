// The library, bundled, on Chromium's main thread: one core, against scikit-learn on all. Each time includes a round
// trip to the browser, and the peak memory that the runner prints is Node's, not Chromium's.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { findChromium, launchChromium, NO_CHROMIUM, serve } from "../../test/browser/chromium.js";
import { blobs, classification, holdOut, shareEqual } from "../support/data.js";
import { python, temporaryFolder } from "../support/peers.js";
import { noWorseBy, within } from "../support/workloads.js";

/** Opens a page that has the library as `orebody` and the data as `data`. */
async function openPage(data) {
  const { build } = await import("esbuild");
  const folder = temporaryFolder();
  const stdin = { contents: 'export * from "orebody";', resolveDir: fileURLToPath(new URL(".", import.meta.url)) };
  await build({
    stdin,
    bundle: true,
    minify: true,
    globalName: "orebody",
    outfile: join(folder, "orebody.js"),
    logLevel: "error",
  });
  writeFileSync(join(folder, "index.html"), '<!doctype html><script src="orebody.js"></script>');
  const [browser, server] = await Promise.all([launchChromium(), serve(folder)]);
  const page = await browser.newPage();
  await page.goto(server.url);
  await page.evaluate((given) => {
    globalThis.data = given;
  }, data);
  return { page, close: () => Promise.all([browser.close(), server.close()]) };
}

/** `timed(orebody, data)` and `read(result, data)` run in the page, so they may use nothing from this file. */
function inChromium(timed, read, score = (answer) => answer) {
  return async (data) => {
    const { page, close } = await openPage(data);
    return {
      run: () => page.evaluate(`void (globalThis.result = (${timed})(orebody, data))`),
      async answer() {
        const answer = await page.evaluate(`(${read})(result, data)`);
        await close();
        return score(answer, data);
      },
    };
  };
}

const classes = (rows, cols, heldOut) => (size) =>
  holdOut(classification(size.of({ rows, cols, classes: 3 }, heldOut)), heldOut);
const predictions = (model, { testX }) => model.predict(testX);
const accuracy = (predicted, { testY }) => shareEqual(testY, predicted);

export default [
  {
    name: "browser/k-means",
    input: "in Chromium: 50,000 x 20, k = 20, 20 rounds from given centres",
    data(size) {
      const { X } = blobs(size.of({ rows: 50_000, cols: 20, centres: 20 }));
      return { X, init: { rows: 20, cols: X.cols, data: X.data.slice(0, 20 * X.cols) }, rounds: 20 };
    },
    ours: inChromium(
      ({ kMeans }, { X, init, rounds }) => kMeans({ init, maxIter: rounds, tol: 0 }).fit(X),
      (model) => model.inertia,
    ),
    peer: python("scikit-learn", "k-means_peer.lloyd"),
    agree: within(1e-6),
  },
  {
    name: "browser/knn",
    input: "in Chromium: 2,000 queries among 20,000 x 30",
    data: (size) => ({ ...classes(20_000, 30, 2000)(size), options: {} }),
    ours: inChromium(
      ({ knn }, { X, y, testX }) => knn().fit(X, y).predict(testX),
      (predicted) => predicted,
      accuracy,
    ),
    peer: python("scikit-learn", "knn_peer.classify"),
    agree: noWorseBy(0.001),
  },
  {
    name: "browser/cart",
    input: "in Chromium: 20,000 x 20, 3 classes, fully grown",
    data: classes(20_000, 20, 10_000),
    ours: inChromium(({ cart }, { X, y }) => cart().fit(X, y), predictions, accuracy),
    peer: python("scikit-learn", "cart_peer.fit"),
    agree: noWorseBy(0.01),
  },
  {
    name: "browser/svm",
    input: "in Chromium: 5,000 x 20, 3 classes, RBF",
    data: (size) => ({ ...classes(5000, 20, 2000)(size), estimator: "SVC", options: {} }),
    ours: inChromium(({ svm }, { X, y }) => svm().fit(X, y), predictions, accuracy),
    peer: python("scikit-learn", "svm_peer.fit"),
    agree: noWorseBy(0.002),
  },
].map((workload) => ({ ...workload, missing: () => (findChromium() ? undefined : NO_CHROMIUM) }));
