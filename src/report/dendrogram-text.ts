/** A dendrogram for a terminal. Each leaf's line runs right until it joins a line above, and ends with that height. */
import type { Dendrogram } from "../algorithms/hierarchical/dendrogram.js";
import { columnTexts, counted } from "../data/figures.js";
import { type Part, partsText } from "../data/part.js";

const WIDTH = 44;

export function leafName({ row, size }: Dendrogram["leaves"][number]): string {
  return row === undefined ? counted(size, "row") : `row ${row + 1}`;
}

export function mergesShown({ merges, leftOut }: Dendrogram): Part {
  return { shown: merges.length, all: merges.length + leftOut, noun: "merges", picked: "the highest" };
}

export function dendrogramLines(dendrogram: Dendrogram): string[] {
  const { leaves, merges } = dendrogram;
  const top = merges.at(-1)?.height || 1;
  const cells = leaves.map((): string[] => []);
  const heights = leaves.map((): number | null => null);
  const nodes = leaves.map((_, line) => ({ line, column: 0 }));
  const extend = (line: number, column: number, fill: string, end: string) => {
    while (cells[line].length < column) cells[line].push(fill);
    cells[line][column] = end;
  };
  for (const { first, second, height } of merges) {
    const [a, b] = [nodes[first], nodes[second]];
    // A merge stands to the right of its parts, however near their heights are.
    const column = Math.max(Math.round((height / top) * WIDTH), a.column + 1, b.column + 1);
    extend(a.line, column, "─", "┬");
    for (let line = a.line + 1; line < b.line; line++) extend(line, column, " ", "│");
    extend(b.line, column, "─", "┘");
    heights[b.line] = height;
    nodes.push({ line: a.line, column });
  }
  const aligned = (texts: string[], pad: "padStart" | "padEnd") =>
    texts.map((text) => text[pad](Math.max(...texts.map(({ length }) => length))));
  const columns = [
    aligned(["cluster", ...leaves.map(({ cluster }) => (cluster < 0 ? "several" : String(cluster)))], "padStart"),
    aligned(["", ...leaves.map(leafName)], "padStart"),
    aligned(["", ...cells.map((line) => line.join(""))], "padEnd"),
    aligned(["joins at", ...columnTexts(heights)], "padStart"),
  ];
  const lines = columns[0].map((_, line) =>
    columns
      .map((column) => column[line])
      .join("  ")
      .trimEnd(),
  );
  const part = partsText(mergesShown(dendrogram));
  return part ? [...lines, `(${part})`] : lines;
}
