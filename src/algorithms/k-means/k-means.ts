/**
 * k-means: k centres that make the inertia, Σ weight × |row - nearest centre|², small.
 *
 * Lloyd's algorithm (Least squares quantization in PCM, 1982) gives each row to its nearest centre, moves each centre
 * to the mean of its rows, and repeats. Neither step can raise the inertia, so it settles, though only in a local
 * minimum: hence careful starts, and the best of several. A round costs at most rows × k × columns.
 *
 * It finds round clusters of similar spread. It cuts long or nested shapes apart, follows outliers, and is ruled by
 * the column with the largest units unless the columns are scaled.
 */
import * as v from "valibot";
import { withTeam } from "../../compute/threads/team.js";
import type { Features } from "../../data/frame.js";
import { trainingRows } from "../../data/input.js";
import type { Labels } from "../../data/labels.js";
import { type FitOptions, learner } from "../../data/learner.js";
import type { Matrix } from "../../data/matrix.js";
import { inputSchema } from "../../data/narrowing.js";
import { parseOptions } from "../../data/options.js";
import { Random } from "../../data/random.js";
import { type Clustering, KMeansModel } from "./model.js";
import { type KMeansOptions, type KMeansSettings, kMeansEntries, withClusterCount } from "./options.js";
import { Partition } from "./partition.js";
import { checkCanStart, consumerOf, givenCentres, type Problem, problemOf, TRAITS } from "./problem.js";
import { seeder } from "./seeding.js";
import { passMs, trainingSet } from "./training-set.js";
import { Working } from "./working.js";

function lloyd(partition: Partition, start: Matrix, { maxIter, tol }: KMeansSettings, working: Working): Clustering {
  partition.startFrom(start);
  working.started();
  for (let round = 1; ; round++) {
    const moved = partition.assignRows();
    const refilled = partition.refillEmptyClusters();
    const shift = moved + refilled > 0 ? partition.moveCentresToMeans() : 0;
    working.round({ round, moved, refilled, shift });
    const converged = refilled === 0 && shift <= tol * partition.meanVariance();
    if (converged || round === maxIter) return working.finished({ ...partition.result(), nIter: round, converged });
  }
}

export function kMeans(options?: KMeansOptions) {
  const settings: KMeansSettings = withClusterCount(
    "kMeans",
    parseOptions("kMeans", v.strictObject(kMeansEntries()), options),
  );
  return learner({
    kind: "kMeans",
    task: "clustering",
    options: settings,
    traits: TRAITS,
    fit(X: Features, _y?: Labels, fitOptions?: FitOptions): KMeansModel {
      const rows = trainingRows(X, consumerOf("kMeans", settings.init));
      const best = bestOfStarts(problemOf("kMeans", settings.metric, rows, fitOptions), settings, fitOptions);
      return new KMeansModel({ schema: rows.schema, metric: settings.metric, ...best });
    },
  });
}

/** Typical of seeding and rounds together, for judging whether threads will pay. */
const PASSES_PER_START = 60;
/** A later start must win by more than rounding, or it would only renumber the same clusters. */
const CLEARLY_LOWER = 1 - 1e-10;

export function bestOfStarts(problem: Problem, settings: KMeansSettings, options?: FitOptions): Clustering {
  const { nClusters, seed } = settings;
  checkCanStart(problem, nClusters);
  const init = typeof settings.init === "string" ? settings.init : givenCentres(problem, settings.init);
  const starts = typeof init === "string" ? settings.nInit : 1;
  // The mean variance is over the input's columns, the empty ones too.
  const tol = settings.tol * (problem.X.cols / inputSchema(problem.source.schema).width);
  return withTeam(starts * PASSES_PER_START * passMs(problem.X, nClusters), (team) => {
    const set = trainingSet(team, problem);
    const drawCentres = seeder(team, set, nClusters, init);
    const partition = new Partition(team, set, nClusters, problem);
    const working = new Working(problem, partition, { starts, maxIter: settings.maxIter, ...options });
    const run = (random: Random) => lloyd(partition, drawCentres(random), { ...settings, tol }, working);

    const random = Random.seeded(seed, "kMeans");
    let best = run(random);
    for (let start = 1; start < starts; start++) {
      const next = run(random);
      if (next.inertia < best.inertia * CLEARLY_LOWER) best = next;
    }
    working.kept(best);
    return best;
  });
}
