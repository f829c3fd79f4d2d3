/** Matrix Market's coordinate form: a banner, a line of sizes, then `row column [value]`, an edge from row to column. */
import { quote } from "../../data/errors.js";
import type { Chunks } from "../input/bytes.js";
import { forEachLine, passages } from "../input/text.js";
import type { Reading } from "../reading.js";
import { EdgeList, nodeNumber, numberedNodes, type ReadGraphOptions, weightReader } from "./edges.js";

const BANNER = /^%%?MatrixMarket\s+matrix\s+coordinate\s+(real|double|integer|pattern)\s+(general|symmetric)\b/i;

export async function matrixMarket(chunks: Chunks, reading: Reading, options: ReadGraphOptions): Promise<EdgeList> {
  const edges = new EdgeList();
  const weightOf = weightReader(".", reading);
  let kind: { isWeighted: boolean; isSymmetric: boolean } | undefined;
  let entries: number | undefined;
  const readBanner = (text: string, line: number) => {
    const [, field, symmetry] = BANNER.exec(text.toLowerCase()) ?? [];
    if (field)
      return { isWeighted: field !== "pattern" && options.weight !== false, isSymmetric: symmetry !== "general" };
    const needed = "a coordinate matrix that is real, integer or pattern, and general or symmetric";
    throw reading.error(`A graph in Matrix Market form is ${needed}, not ${quote(text)}.`, line);
  };
  const readSizes = (text: string, line: number) => {
    const [, size, count] = /^(\d+)\s+\1\s+(\d+)$/.exec(text) ?? [];
    if (!size)
      throw reading.error(`A graph's matrix is square, but its rows, columns and entries are ${quote(text)}.`, line);
    edges.nodes = numberedNodes(Number(size), reading, line);
    return Number(count);
  };
  for await (const passage of passages(chunks, reading)) {
    forEachLine(passage, (text, line) => {
      kind ??= readBanner(text, line);
      if (text.startsWith("%")) return;
      if (entries === undefined) entries = readSizes(text, line);
      else {
        const [row, column, value = ""] = text.split(/\s+/);
        const [from, to] = [row, column].map((cell) => edges.nodes[nodeNumber(cell, edges, reading, line)]);
        edges.add(from, to, kind.isWeighted ? weightOf(value, line) : 1, kind.isSymmetric);
      }
    });
  }
  if (entries === undefined) throw reading.error("It is empty.");
  if (edges.length === entries) return edges;
  throw reading.error(`It declares ${entries} entries but has ${edges.length}, so it is cut short or damaged.`);
}
