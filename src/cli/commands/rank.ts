import { PAGE_RANK } from "../../algorithms/pagerank/index.js";
import { pageRank } from "../../algorithms/pagerank/pagerank.js";
import { counted } from "../../data/figures.js";
import { defined } from "../../data/options.js";
import { Table } from "../../data/table.js";
import { toCsv } from "../../io/csv-writer.js";
import { GRAPH_FORMS, type GraphForm } from "../../io/graphs/edges.js";
import { readGraph } from "../../io/read.js";
import type { CommandSpec } from "../command.js";
import {
  countFlag,
  csvFlag,
  explainFlag,
  type FileFlags,
  fileFlags,
  flag,
  listFlag,
  type OutputFlags,
  outputFlags,
} from "../flags.js";
import { fileOptions } from "../input.js";
import { parseSettings } from "../settings.js";

interface RankFlags extends FileFlags, OutputFlags {
  readonly set?: string[];
  readonly restart?: string[];
  readonly undirected?: boolean;
  readonly top: number;
  readonly form?: GraphForm;
  readonly source?: string;
  readonly target?: string;
  readonly weight?: string | false;
}

const UNDAMPED =
  "The ranks have not converged. At damping 1 they can go round in a cycle for ever; any lower damping settles them.";

export const rank: CommandSpec<RankFlags> = {
  usage: "rank <file>",
  summary: "rank the nodes of a list of edges by PageRank",
  flags: () => [
    flag("--undirected", "each edge runs both ways, whatever the file says"),
    listFlag("--restart <node>", "rank as seen from this node"),
    listFlag("--set <option=value>", "an option of PageRank, such as damping=0.9"),
    countFlag("--top <n>", "how many to print").default(20),
    csvFlag("write every node's rank"),
    explainFlag(),
    flag("--form <name>", "an edge on each line, or a node and its neighbours").choices(GRAPH_FORMS),
    flag("--source <column>", "where each edge starts"),
    flag("--target <column>", "where it ends"),
    flag("--weight <column>", "its weight"),
    flag("--no-weight", "read no weights"),
    ...fileFlags(),
    ...outputFlags(),
  ],
  algorithm: () => [PAGE_RANK],
  async run([file], flags, session) {
    const { form, source, target, weight, restart } = flags;
    const graph = await readGraph(file, {
      ...fileOptions(flags, session),
      ...defined({ form, source, target, weight, directed: flags.undirected ? false : undefined }),
    });
    const personalization = restart && new Map(restart.map((node) => [node, 1]));
    const settings = parseSettings(flags.set);
    const ranking = pageRank(graph, {
      ...defined({ personalization, ...session.watch("Ranking") }),
      ...settings,
    });
    const { nodes, nIter, converged } = ranking;
    if (!converged)
      session.note(settings.damping === 1 ? UNDAMPED : "The ranks have not converged. Raise maxIter with --set.");
    await session.save(flags.out, "the ranks", () =>
      toCsv(Table.fromRecords(ranking.top(nodes.length), { types: { node: "category" } })),
    );
    const top = ranking.top(flags.top);
    const outcome = converged ? "ranked in" : "not converged after";
    const title = `${counted(nodes.length, "node")} and ${counted(graph.edgeCount, "edge")}, ${outcome} ${counted(nIter, "round")}`;
    const chart = {
      kind: "bars",
      valueLabel: "rank",
      labels: top.map(({ node }) => node),
      values: top.map(({ rank }) => rank),
      whole: { all: nodes.length, noun: "nodes" },
    } as const;
    await session.finish({
      title: `PageRank of ${file}`,
      json: { nodes: nodes.length, edges: graph.edgeCount, nIter, converged, top },
      blocks: [
        {
          type: "table",
          title,
          columns: ["", "node", "rank"],
          rows: top.map(({ node, rank }, at) => [at + 1, node, rank]),
          whole: { rows: nodes.length, columns: 3, noun: "nodes" },
        },
      ],
      extras: () => [{ type: "chart", title: "The highest nodes", chart }],
    });
  },
};
