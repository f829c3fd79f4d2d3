/** The worker. It keeps its last run, so that moving between steps fits nothing again. */
import { lengthenTables } from "../../src/data/trace.js";
import { OrebodyError } from "../../src/index.js";
import type { Greeting, Reply, Request, Said, Setup } from "../protocol.js";
import { ALGORITHMS } from "./catalogue.js";
import { runMiner } from "./itemsets.js";
import { runLearner } from "./learner.js";
import { runPageRank } from "./pagerank.js";
import type { Findings, Run } from "./run.js";

const RUNNERS = { table: runLearner, baskets: runMiner, graph: runPageRank };

let kept: { revision: number; findings: Findings; run?: Run } | undefined;

lengthenTables();
self.postMessage({ algorithms: ALGORITHMS } satisfies Greeting);
self.addEventListener("message", async ({ data }: MessageEvent<Request>) => {
  // The page waits for a reply to every request, whatever goes wrong.
  try {
    self.postMessage(await answer(data));
  } catch (error) {
    self.postMessage({ notes: [], error: messageOf(error) } satisfies Reply);
  }
});

async function answer({ revision, setup, step, probe, scale }: Request): Promise<Reply> {
  if (kept?.revision !== revision) kept = { revision, ...(await attempt(setup)) };
  const { findings, run } = kept;
  if (!run) return findings;
  const { steps, answers, code } = run;
  const last = steps.length - 1;
  const index = Math.min(step ?? last, last);
  const { snapshot: _, ...shown } = steps[index];
  const outline = steps.map(({ title, depth = 0 }) => ({ title, depth }));
  const outcome = { outline, index, step: shown, answers, code };
  const caveats = [...findings.caveats];
  if (step !== undefined && step > last) caveats.push([`This run has no step ${step + 1}, so its last is shown.`]);
  try {
    return { ...findings, caveats, outcome, view: run.view(index, probe, scale) };
  } catch (error) {
    return { ...findings, outcome, error: messageOf(error) };
  }
}

async function attempt(setup: Setup): Promise<{ findings: Findings; run?: Run }> {
  const algorithm = ALGORITHMS.find(({ name }) => name === setup.algorithm) ?? ALGORITHMS[0];
  const findings: Findings = { notes: [], caveats: [] };
  try {
    return { findings, run: await RUNNERS[algorithm.input](algorithm, setup, findings) };
  } catch (error) {
    return { findings: { ...findings, error: messageOf(error) } };
  }
}

function messageOf(error: unknown): Said {
  return error instanceof OrebodyError ? error.parts : [String(error)];
}
