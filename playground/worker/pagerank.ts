import { type Graph, pageRank, type Ranking, type Step } from "../../src/index.js";
import { parseGraph } from "../../src/io/parse.js";
import { type Algorithm, givenTo } from "../algorithms.js";
import { optionsOf } from "../controls.js";
import type { Picture, Setup } from "../protocol.js";
import { call, literal, program } from "./code.js";
import { begin } from "./progress.js";
import { rememberingReader } from "./reader.js";
import { type Findings, type Run, snapshotAt, tracePictures } from "./run.js";

/** The pictures show fewer at first, and offer these. */
const MOST_NODES = { drawn: 60, listed: 3000 };
const read = rememberingReader(parseGraph);

export async function runPageRank({ variants }: Algorithm, setup: Setup, findings: Findings): Promise<Run> {
  const { directed = true, ...options } = optionsOf(givenTo(variants[0], setup.values, setup.origin));
  const reading = { ...setup.reading, ...(!directed && { directed: false }) };
  const graph = await read({ ...setup, reading }, findings);
  const steps: Step[] = [];
  begin("Ranking", findings);
  const ranking = pageRank(graph, { ...options, onStep: (step) => steps.push(step) });

  const [leader] = ranking.top(1);
  const answers = [
    { label: "Top node", value: leader.node, expression: "ranking.top(1)[0].node" },
    { label: "Its rank", value: leader.rank, expression: "ranking.top(1)[0].rank" },
    { label: "Rounds", value: ranking.nIter, expression: "ranking.nIter" },
  ];
  const lines = [
    `const graph = await ${call("readGraph", [literal(setup.file.name)], reading)};`,
    `const ranking = ${call("pageRank", ["graph"], options)};`,
  ];
  const code = program({ imports: ["pageRank"], reader: "readGraph", lines, answers });

  const { shown, names, edges } = leadingPart(graph, ranking);
  const ranks = steps.map((_, index) => {
    const { values } = snapshotAt(steps, index);
    return shown.map((node) => values?.[node] ?? 0);
  });
  const largest = Math.max(...ranks.map((values) => Math.max(...values.slice(0, MOST_NODES.drawn))));
  const whole = { all: graph.nodes.length, noun: "nodes", picked: "those that end highest" };
  const view = (index: number) => {
    const values = ranks[index];
    const network = {
      kind: "network",
      names: names.slice(0, MOST_NODES.drawn),
      edges,
      values,
      largest,
      whole,
    } as const;
    const bars: Picture = {
      title: "Ranks",
      drawing: {
        kind: "bars",
        valueLabel: "rank",
        labels: names,
        values,
        whole,
      },
    };
    const main = { title: "A node's area is its rank.", drawing: network };
    return { main, others: [bars, ...tracePictures(steps, index)] };
  };
  return { steps, answers, code, view };
}

/** The nodes that end highest, the highest first, and the edges among those that are drawn. */
function leadingPart(graph: Graph<string>, ranking: Ranking<string>) {
  const names = ranking.top(MOST_NODES.listed).map(({ node }) => node);
  const positions = new Map(graph.nodes.map((node, at) => [node, at]));
  const shown = names.map((node) => positions.get(node) ?? 0);
  const places = new Map(names.slice(0, MOST_NODES.drawn).map((name, at) => [name, at]));
  const edges = new Map<string, [number, number]>();
  for (const [source, target] of graph.edges()) {
    const [from, to] = [places.get(source), places.get(target)];
    if (from === undefined || to === undefined) continue;
    edges.set(`${from} ${to}`, [from, to]);
    if (!graph.directed) edges.set(`${to} ${from}`, [to, from]);
  }
  return { shown, names, edges: [...edges.values()] };
}
