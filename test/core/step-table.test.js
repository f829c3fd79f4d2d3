import { graph, pageRank } from "orebody";
import { expect, test } from "vitest";

test.each([
  [30, 30, undefined],
  [40, 40, undefined],
  [41, 20, { rows: 41, columns: 2 }],
])("a step's table of %i rows shows %i", (nodes, shown, whole) => {
  const edges = Array.from({ length: nodes }, (_, node) => [`n${node}`, `n${(node * node + 1) % nodes}`]);
  const tables = [];
  pageRank(graph(edges), { onStep: ({ table }) => table?.columns[0] === "node" && tables.push(table) });
  const last = tables.at(-1);
  expect([last.rows.length, last.whole]).toEqual([shown, whole]);
  expect(new Set(last.rows.map(([node]) => node)).size).toBe(shown);
});
