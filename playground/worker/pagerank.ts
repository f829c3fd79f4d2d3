import { type Graph, pageRank, type Ranking, type Step } from "../../src/index.js";
import { parseGraph } from "../../src/io/parse.js";
import { type Algorithm, givenTo } from "../algorithms.js";
import { optionsOf } from "../controls.js";
import type { Picture, Setup } from "../protocol.js";
import { call, literal, program } from "./code.js";
import { begin } from "./progress.js";
import { rememberingReader } from "./reader.js";
import { type Findings, type Run, snapshotAt, tracePictures } from "./run.js";

const MOST_NODES = 20;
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
  const ranks = steps.map((_, index) => shown.map((node) => snapshotAt(steps, index).values?.[node] ?? 0));
  const largest = Math.max(...ranks.flat());
  const part = shown.length < graph.nodes.length ? `The top ${shown.length} of ${graph.nodes.length} nodes. ` : "";
  const view = (index: number) => {
    const values = ranks[index];
    const network = { kind: "network", names, edges, values, largest } as const;
    const bars: Picture = {
      title: "Ranks",
      drawing: {
        kind: "bars",
        valueLabel: "rank",
        labels: names,
        values,
        whole: { all: graph.nodes.length, noun: "nodes", picked: "those that end highest" },
      },
    };
    const main = { title: `${part}A node's area is its rank.`, drawing: network };
    return { main, others: [bars, ...tracePictures(steps, index)] };
  };
  return { steps, answers, code, view };
}

/** The nodes that end highest, in the graph's order so that they keep their places, and the edges among them. */
function leadingPart(graph: Graph<string>, ranking: Ranking<string>) {
  const shown = ranking.top(MOST_NODES).map(({ node }) => graph.nodes.indexOf(node));
  const names = shown.sort((a, b) => a - b).map((node) => graph.nodes[node]);
  const places = new Map(names.map((name, at) => [name, at]));
  const edges = new Map<string, [number, number]>();
  for (const [source, target] of graph.edges()) {
    const [from, to] = [places.get(source), places.get(target)];
    if (from === undefined || to === undefined) continue;
    edges.set(`${from} ${to}`, [from, to]);
    if (!graph.directed) edges.set(`${to} ${from}`, [to, from]);
  }
  return { shown, names, edges: [...edges.values()] };
}
