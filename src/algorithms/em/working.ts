/** EM's working: the parameters and the log-likelihood after each round. */
import { matrix, rowOf } from "../../data/matrix.js";
import { columnNames } from "../../data/schema.js";
import { stepTable } from "../../data/trace.js";
import type { Step } from "../../data/working.js";
import type { Floored } from "./floors.js";
import { covariancesOf, type Mixture, parameterCount, variancesOf } from "./mixture.js";
import { criteria, GaussianMixtureModel, type MixtureFit } from "./model.js";

export function startStep(data: Floored, mixture: Mixture, logLikelihood: number, labels: Int32Array): Step {
  const title = `Start from ${data.settings.meansInit ? "the given means" : "k-means"}`;
  return { kind: "start", title, facts: { "mean log-likelihood": logLikelihood }, ...picture(data, mixture, labels) };
}

export function roundStep(data: Floored, fit: MixtureFit, gain: number): Step {
  const round = fit.logLikelihoods.length;
  return { kind: "round", title: `Round ${round}`, depth: 1, ...reached(data, fit, { round, gain }) };
}

export function resultStep(data: Floored, fit: MixtureFit, starts: number): Step {
  const { converged, labels, logLikelihoods } = fit;
  const [rounds, parameters] = [logLikelihoods.length, parameterCount(fit)];
  const facts = { parameters, ...criteria(logLikelihoods[rounds - 1] * labels.length, parameters, labels.length) };
  const outcome = `${converged ? "Converged" : "Stopped without converging"} at round ${rounds}`;
  const title = starts > 1 ? `Best of ${starts} starts. ${outcome}` : outcome;
  return { kind: "result", title, depth: 0, ...reached(data, fit, facts) };
}

function reached(data: Floored, fit: MixtureFit, facts: Step["facts"]) {
  const { table, snapshot } = picture(data, fit, fit.labels.slice());
  const model = () => new GaussianMixtureModel({ schema: data.points.schema, ...fit });
  const logLikelihood = fit.logLikelihoods[fit.logLikelihoods.length - 1];
  return { facts: { "mean log-likelihood": logLikelihood, ...facts }, table, snapshot: { ...snapshot, model } };
}

function picture({ points }: Floored, mixture: Mixture, labels: Int32Array) {
  const { weights, means } = mixture;
  const columns = [
    "component",
    "weight",
    ...columnNames(points.schema).flatMap((name) => [`mean ${name}`, `sd ${name}`]),
  ];
  const table = stepTable(columns, weights, (weight, at) => {
    const variances = variancesOf(mixture, at);
    return [at, weight, ...Array.from(rowOf(means, at), (mean, column) => [mean, Math.sqrt(variances[column])]).flat()];
  });
  const centers = matrix(means.rows, means.cols, means.data.slice());
  return { table, snapshot: { centers, covariances: covariancesOf(mixture), labels } };
}
