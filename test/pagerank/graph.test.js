import { DataError, graph, OptionError } from "orebody";
import { expect, test } from "vitest";

test("rows and columns make the same graph, which keeps none of its input", () => {
  const columns = { from: Int32Array.of(7, 2, 2), to: Int32Array.of(2, 7, 2), weight: Float64Array.of(1, 0.5, 1) };
  const fromColumns = graph(columns, { nodes: [9, 2] });
  for (const column of Object.values(columns)) column.fill(0);
  expect(fromColumns.nodes).toEqual([9, 2, 7]);
  expect(fromColumns).toEqual(
    graph(
      [
        [7, 2],
        [2, 7, 0.5],
        [2, 2],
      ],
      { nodes: [9, 2] },
    ),
  );
});

test("lists each edge once, directed or not", () => {
  const edges = [
    ["a", "a", 2],
    ["a", "b", 3],
    ["a", "b", 1],
  ];
  for (const directed of [true, false]) {
    const built = graph(edges, { directed });
    expect([built.edgeCount, ...built.edges()]).toEqual([3, ...edges]);
  }
});

test.each([
  [[["a", "b", -1]], /index 0 has the weight -1/],
  [[["a", "b", "2"]], /weight "2"/],
  [[["a", "b", Infinity]], /weight Infinity/],
  [
    [
      ["a", "b"],
      ["a", null],
    ],
    /index 1 ends at null/,
  ],
  [[[Number.NaN, 1]], /starts at NaN/],
  [["ab"], /not \[from, to\]/],
  [
    [
      ["a", "b", 1.5e308],
      ["a", "c", 1.5e308],
    ],
    /out of "a" add up to Infinity/,
  ],
  [{ from: [1], to: [] }, /one length/],
  [{ from: [1], to: [2], weights: [3] }, /not "weights"/],
  [undefined, /Edges must be/],
])("refuses the edges %j", (edges, message) => {
  expect(() => graph(edges)).toThrow(DataError);
  expect(() => graph(edges)).toThrow(message);
});

test.each([{ nodes: 5 }, { nodes: [null] }, { directed: "no" }])("refuses the options %j", (options) => {
  expect(() => graph([], options)).toThrow(OptionError);
});

test("names in digits are told apart by their spelling and their type", () => {
  const names = ["7", 7, "07", "0", "00", "", "7.0", "999999999", "4294967303", "７", "6", "1:"];
  const edges = names.flatMap((from) => names.map((to) => [from, to]));
  expect(graph(edges).nodes).toEqual(names);
});
