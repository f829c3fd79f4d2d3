/** The worker. It keeps its last run, so that moving between steps fits nothing again. */
import { OrebodyError } from "../../src/index.js";
import { algorithmOf } from "../algorithms.js";
import type { Reply, Request, Said, Setup } from "../protocol.js";
import { runApriori } from "./apriori.js";
import { runLearner } from "./learner.js";
import { runPageRank } from "./pagerank.js";
import type { Findings, Run } from "./run.js";

const RUNNERS = { table: runLearner, baskets: runApriori, graph: runPageRank };

let kept: { revision: number; findings: Findings; run?: Run } | undefined;

self.addEventListener("message", async ({ data }: MessageEvent<Request>) => self.postMessage(await answer(data)));

async function answer({ revision, setup, step, probe }: Request): Promise<Reply> {
  if (kept?.revision !== revision) kept = { revision, ...(await attempt(setup)) };
  const { findings, run } = kept;
  if (!run) return findings;
  const { steps, answers, code } = run;
  const index = Math.min(step ?? Infinity, steps.length - 1);
  const { snapshot: _, ...shown } = steps[index];
  const outline = steps.map(({ title, depth = 0 }) => ({ title, depth }));
  const outcome = { outline, index, step: shown, answers, code };
  try {
    return { ...findings, outcome, view: run.view(index, probe) };
  } catch (error) {
    return { ...findings, outcome, error: messageOf(error) };
  }
}

async function attempt(setup: Setup): Promise<{ findings: Findings; run?: Run }> {
  const algorithm = algorithmOf(setup.algorithm);
  const findings: Findings = { notes: [] };
  try {
    return { findings, run: await RUNNERS[algorithm.input](algorithm, setup, findings) };
  } catch (error) {
    return { findings: { ...findings, error: messageOf(error) } };
  }
}

function messageOf(error: unknown): Said {
  return error instanceof OrebodyError ? error.parts : [String(error)];
}
