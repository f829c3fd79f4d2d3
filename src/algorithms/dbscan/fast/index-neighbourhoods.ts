/**
 * DBSCAN's questions put to the neighbour indexes, which serve any metric and any number of columns. Each search stops
 * as soon as it knows its answer.
 */
import { takePoints } from "../../../compute/geometry/points.js";
import { planOf, type SearchJob, searchJob, searchTask } from "../../../compute/neighbours/batches.js";
import { FINISHED } from "../../../compute/neighbours/collector.js";
import { buildIndex, type NeighbourIndex } from "../../../compute/neighbours/neighbour-index.js";
import type { SearchSettings } from "../../../compute/neighbours/options.js";
import { byRows } from "../../../compute/threads/share.js";
import { withTeam } from "../../../compute/threads/team.js";
import type { Trace } from "../../../data/trace.js";
import { gather, indices, positionsWhere } from "../../../data/vector.js";
import { areJoined, join } from "../disjoint-sets.js";
import { type Neighbourhoods, NOISE, type Question } from "../neighbourhoods.js";

// What counting finds out about a row. Only one that has company but is not a core point can be a border point.
const ACCOMPANIED = 1;
const CORE = 2;

export function indexNeighbourhoods(question: Question, settings: SearchSettings, trace: Trace): Neighbourhoods {
  const { space, points, reach, enough, weights } = question;
  const amongThemselves = (queries = points) => {
    const index = buildIndex(space, queries, settings);
    return { index, queries, order: index.order, reach };
  };
  const [counting, linking, bordering] = [0, 1, 2].map((pass) => trace.part(pass, 3).progress);
  let accompanied: Int32Array;
  let coreIndex: NeighbourIndex | undefined;
  return {
    findCores() {
      const job = { ...amongThemselves(), enough, weights };
      const outputs = { standings: [Uint8Array, points.rows] } as const;
      const { standings } = byRows(countTask, job, { ...planOf(job), outputs, onProgress: counting });
      accompanied = positionsWhere(points.rows, (row) => standings[row] === ACCOMPANIED);
      return positionsWhere(points.rows, (row) => standings[row] === CORE);
    },

    linkCores(cores) {
      const sets = indices(points.rows);
      if (cores.length === 0) return sets;
      const job = amongThemselves(takePoints(points, cores));
      coreIndex = job.index;
      const { ms, ...batches } = planOf(job);
      return withTeam(ms, (team) => {
        const parents = team.share(indices(cores.length));
        team.byRows(linkTask, { ...job, parents }, batches)({ onProgress: linking });
        for (let core = 0; core < cores.length; core++) sets[cores[core]] = cores[parents[core]];
        return sets;
      });
    },

    labelBorders(labels, cores) {
      if (!coreIndex) return;
      const job = searchJob(coreIndex, takePoints(points, accompanied));
      const found = lowestLabels(job, reach, gather(labels, cores), bordering);
      for (let at = 0; at < accompanied.length; at++) labels[accompanied[at]] = found[at];
    },
  };
}

/** For each query, the lowest label among the core points within reach, or NOISE. The index holds the core points. */
export function lowestLabels(job: SearchJob, reach: number, coreLabels: Int32Array, onProgress?: Trace["progress"]) {
  const outputs = { labels: [Int32Array, job.queries.rows] } as const;
  return byRows(borderTask, { ...job, reach, coreLabels }, { ...planOf(job), outputs, onProgress }).labels;
}

type Counting = Pick<Question, "reach" | "enough" | "weights"> & { standings: Uint8Array };

export const countTask = /* @__PURE__ */ searchTask<Counting>("dbscan/count", (job, search) => (batch) => {
  const { weights, enough, standings } = job;
  const reach = new Float64Array(batch.length).fill(job.reach);
  const totals = new Float64Array(batch.length);
  search(batch, {
    reach,
    offer(slot, row) {
      const query = batch[slot];
      totals[slot] += weights ? weights[row] : 1;
      if (totals[slot] >= enough) {
        standings[query] = weights?.[query] === 0 ? ACCOMPANIED : CORE;
        reach[slot] = FINISHED;
      } else if (row !== query) standings[query] = ACCOMPANIED;
      return true;
    },
  });
});

type Linking = { reach: number; parents: Int32Array };

/** Skips whatever is already in the query's set, so a dense cluster costs little however many pairs it holds. */
export const linkTask = /* @__PURE__ */ searchTask<Linking>("dbscan/link", ({ order, reach, parents }, search) => {
  // For each group, how many of its rows are known to be in one set, counting from its first.
  const joined = new Int32Array(2 * order.length);
  return (batch, first) =>
    search(batch, {
      reach: new Float64Array(batch.length).fill(reach),
      offer(slot, row) {
        join(parents, batch[slot], row);
        return false;
      },
      skipsRow: (slot, row) => areJoined(parents, batch[slot], row),
      skipsGroup(slot, group, start, end) {
        const position = first + slot;
        if (start >= position) return true; // A pair is left to the later of its two rows.
        if (!areJoined(parents, order[position], order[start])) return false;
        const needed = Math.min(end, position) - start;
        while (joined[group] < needed && areJoined(parents, order[start], order[start + joined[group]]))
          joined[group]++;
        return joined[group] >= needed;
      },
    });
});

type Bordering = { reach: number; coreLabels: Int32Array; labels: Int32Array };

export const borderTask = /* @__PURE__ */ searchTask<Bordering>("dbscan/border", (job, search) => (batch) => {
  const { coreLabels, labels } = job;
  const reach = new Float64Array(batch.length).fill(job.reach);
  const skipsRow = (slot: number, row: number) =>
    labels[batch[slot]] !== NOISE && labels[batch[slot]] <= coreLabels[row];
  for (const query of batch) labels[query] = NOISE;
  search(batch, {
    reach,
    skipsRow,
    offer(slot, row) {
      if (!skipsRow(slot, row)) labels[batch[slot]] = coreLabels[row];
      if (coreLabels[row] === 0) reach[slot] = FINISHED;
      return false;
    },
  });
});
