import { buildColumn } from "../../data/column.js";
import { counted, figureText } from "../../data/figures.js";
import type { Features } from "../../data/frame.js";
import type { Fitted, Learner } from "../../data/learner.js";
import { Table } from "../../data/table.js";
import { adjustedRandScore } from "../../evaluation/adjusted-rand.js";
import { toCsvBatches } from "../../io/csv-writer.js";
import { algorithmName, algorithmNames, learnerFor } from "../algorithms.js";
import { clusterCharts, sampledSilhouette } from "../cluster-charts.js";
import { type Scan, scanCentres, scanChart, scanMixtures, scanTable } from "../cluster-count.js";
import { ClusterProfile } from "../cluster-profile.js";
import type { CommandSpec } from "../command.js";
import { finalOf } from "../final-model.js";
import { csvFlag, flag } from "../flags.js";
import { isLarge, withColumns } from "../input.js";
import { modelFacts } from "../model-blocks.js";
import type { Session } from "../session.js";
import { defined, parseSettings, type Settings } from "../settings.js";
import { Exploration, type UnsupervisedFlags, unsupervisedFlags } from "../unsupervised.js";

export const cluster: CommandSpec<UnsupervisedFlags> = {
  usage: "cluster <file>",
  summary: "find groups of similar rows",
  flags: () => [
    flag("--algorithm <name>", algorithmNames("clustering").join(", ")).default("k-means"),
    csvFlag("write the rows with their cluster"),
    ...unsupervisedFlags(),
  ],
  async run([file], flags, session) {
    const named = algorithmName(flags.algorithm, "clustering");
    const streamed = flags.batchRows !== undefined || (named.endsWith("k-means") && isLarge(file));
    const algorithm = streamed && named === "k-means" ? "mini-batch-k-means" : named;
    const data = await Exploration.open(file, flags, session, streamed);
    const { learner, scan } = chooseLearner(algorithm, data, flags, session);
    const model = await data.fit(learner);
    const facts = modelFacts(model);
    if ("eps" in learner.options && learner.options.eps === "auto") {
      session.note(
        `Chose eps = ${figureText(facts.eps)}, at the bend of the k-distance curve. To choose, add --set eps=NUMBER.`,
      );
    }
    if (facts.converged === false && !streamed) session.note("It has not converged. Raise maxIter with --set.");

    const { profile, labels } = await assign(model, data, flags, session);
    const { clusters } = profile;
    const silhouette = sampledSilhouette(model, learner, data.features(), labels);
    const known =
      data.known === undefined ? undefined : Array.from<unknown>(data.input.first.table.column(data.known)).map(String);
    const adjustedRand = known && adjustedRandScore(known, labels);
    const found = clusters.filter(({ cluster, size }) => cluster >= 0 && size > 0).length;
    const verdict = [`${algorithm}: ${counted(found, "cluster")}`];
    if (silhouette) verdict.push(`silhouette ${silhouette.mean.toFixed(3)}`);
    if (adjustedRand !== undefined)
      verdict.push(`adjusted Rand index ${adjustedRand.toFixed(3)} against ${data.known}`);
    if (streamed) verdict.push(`scored on the first ${counted(labels.length, "row")}`);
    await session.finish({
      title: `Clusters in ${file}`,
      json: {
        algorithm,
        ...facts,
        nClusters: found,
        silhouette: silhouette?.mean,
        adjustedRand,
        scan: scan?.results,
        clusters,
        labels: streamed ? undefined : labels,
      },
      blocks: [{ type: "text", text: verdict.join(", ") }, profile.toBlock(), ...(scan ? [scanTable(scan)] : [])],
      extras: () => [
        ...clusterCharts(model, learner, data.features(), labels, silhouette),
        ...(scan ? [scanChart(scan)] : []),
      ],
    });
  },
};

/** Chooses eps or the number of clusters, unless --set has. */
function chooseLearner(
  algorithm: string,
  data: Exploration,
  flags: UnsupervisedFlags,
  session: Session,
): { learner: Learner; scan?: Scan } {
  const withDefaults = (defaults: Settings) => learnerFor(algorithm, "clustering", flags, defaults);
  if (algorithm === "dbscan") return { learner: withDefaults({ eps: "auto" }) };
  const given = parseSettings(flags.set);
  const count = algorithm === "em" ? "nComponents" : "nClusters";
  if (given[count] !== undefined || given.meansInit || Array.isArray(given.init)) return { learner: withDefaults({}) };

  const rows = data.preparedRows(withDefaults({}));
  const settings = { ...defined({ seed: flags.seed }), ...given };
  const scan = (algorithm === "em" ? scanMixtures : scanCentres)(rows, settings, {
    onProgress: session.progress("Choosing k"),
  });
  const how = algorithm === "em" ? "the lowest sound BIC" : "the highest silhouette";
  session.note(
    `Chose ${counted(scan.bestK, "cluster")}, which has ${how} of those tried. To choose, add --set ${count}=NUMBER.`,
  );
  return { learner: withDefaults({ [count]: scan.bestK }), scan };
}

/** Goes through the rows for their profile and --out. The labels are those of the first rows. */
async function assign(model: Fitted, data: Exploration, { out }: UnsupervisedFlags, session: Session) {
  const final = finalOf(model);
  const labelsOf = (X: Features): Int32Array =>
    (!data.input.streamed && final.labels) || Int32Array.from(model.predict?.(X) ?? [], Number);
  const labels = labelsOf(data.features());
  const profile = new ClusterProfile(final.sizes?.length ?? final.nClusters ?? 0);
  async function* labelled() {
    for await (const part of data.input.parts()) {
      const X = data.features(part);
      const clusters = labelsOf(X);
      profile.add(clusters, X instanceof Table ? X : undefined);
      yield withColumns(part.table, [buildColumn("cluster", clusters)]);
    }
  }
  if (out) await session.write(out, "the rows with their cluster", toCsvBatches(labelled()));
  else for await (const _ of labelled());
  return { profile, labels };
}
