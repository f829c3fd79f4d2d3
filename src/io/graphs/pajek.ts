/** Pajek's .net: numbered *Vertices with labels, then sections of directed *Arcs and undirected *Edges. */
import { quote } from "../../data/errors.js";
import { tidy } from "../formats/sheet.js";
import type { Chunks } from "../input/bytes.js";
import { forEachLine, passages } from "../input/text.js";
import type { Reading } from "../reading.js";
import { EdgeList, nodeNumber, numberedNodes, type ReadGraphOptions, weightReader } from "./edges.js";

const SECTION = /^\*(network|vertices(?=\s+\d)|arcs|edges|arcslist|edgeslist|matrix|partition|vector)\b/i;

export async function pajek(chunks: Chunks, reading: Reading, options: ReadGraphOptions): Promise<EdgeList> {
  const edges = new EdgeList();
  const weightOf = weightReader(".", reading);
  let section = "network";
  let matrixRow = 0;
  const openSection = (text: string, line: number) => {
    const name = SECTION.exec(text)?.[1].toLowerCase();
    if (!name) throw reading.error(`${quote(text)} is not a section of a Pajek network.`, line);
    // A project file goes on with figures for each node, under *Vertices of their own.
    if (name === "vertices" && (section === "partition" || section === "vector")) return;
    if (name === "vertices" && edges.nodes.length > 0)
      throw reading.error("A second network starts here. Keep one.", line);
    if (name === "vertices") edges.nodes = numberedNodes(Number(text.split(/\s+/)[1]), reading, line);
    [section, matrixRow] = [name, 0];
  };
  const readLine = ([first, ...rest]: string[], line: number) => {
    const node = (cell?: string) => edges.nodes[nodeNumber(cell, edges, reading, line)];
    const weight = (cell: string) => (options.weight === false ? 1 : weightOf(cell, line));
    const isUndirected = section.startsWith("edges");
    if (section === "vertices") {
      const at = nodeNumber(first, edges, reading, line);
      edges.nodes[at] = tidy(rest[0]?.replace(/^"(.*)"$/, "$1") ?? "") || edges.nodes[at];
    } else if (section === "arcs" || section === "edges") {
      // How to draw the edge, such as `c Blue`, may follow its ends directly.
      edges.add(node(first), node(rest[0]), /^[^a-z]/i.test(rest[1] ?? "") ? weight(rest[1]) : 1, isUndirected);
    } else if (section.endsWith("list")) {
      for (const cell of rest) edges.add(node(first), node(cell), 1, isUndirected);
    } else if (section === "matrix") {
      const from = node(String(++matrixRow));
      for (const [at, cell] of [first, ...rest].entries()) {
        if (Number(cell) !== 0) edges.add(from, node(String(at + 1)), weight(cell));
      }
    }
  };
  for await (const passage of passages(chunks, reading)) {
    forEachLine(passage, (text, line) => {
      if (text.startsWith("*")) openSection(text, line);
      else if (!/^[%#]/.test(text)) readLine(text.match(/"[^"]*"|\S+/g) ?? [], line);
    });
  }
  if (edges.nodes.length === 0) throw reading.error("A Pajek network starts with *Vertices and their number.");
  const labels = new Set<string>();
  const repeated = edges.nodes.find((label) => labels.size === labels.add(label).size);
  if (repeated) throw reading.error(`Two vertices have the label ${quote(repeated)}; rename one.`);
  return edges;
}
