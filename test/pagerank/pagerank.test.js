import fc from "fast-check";
import { DataError, graph, loadModel, ModelFileError, OptionError, pageRank } from "orebody";
import { expect, test } from "vitest";
import { pageRank as plainPageRank } from "../../examples/from-scratch/pagerank.ts";
import { holdLinks, openInflow } from "../../src/algorithms/pagerank/fast/inflow.js";
import { Team } from "../../src/compute/threads/team.js";
import { saveModel } from "../../src/data/saving.js";
import { generator } from "../support/data.js";
import { expectClose } from "../support/expect.js";
import { onThreads } from "../support/threads.js";

const upTo = (count) => Array.from({ length: count }, (_, at) => at);
/** "a>b b>c" as rows. */
const arrows = (text) => text.split(" ").map((edge) => edge.split(">"));
const distance = (a, b) => a.reduce((total, value, at) => total + Math.abs(value - b[at]), 0);

function randomEdges({ nodes, edges, weighted, seed }) {
  const { below, uniform } = generator(seed);
  const edge = () => [below(nodes), Math.floor(nodes * uniform() ** 3), weighted ? below(4) / 2 : undefined];
  return Array.from({ length: edges }, edge);
}

test("the tolerance does not loosen with the node count", () => {
  const { ranks } = pageRank(
    graph(
      [0, 1, 2].map((node) => [node, node + 1]),
      { nodes: upTo(5000) },
    ),
  );
  expectClose(
    ranks.slice(0, 4).map((rank) => rank / ranks[4999]),
    [1, 1.85, 2.5725, 3.186625],
  );
});

test("parallel edges add, loops count, and an edge of weight 0 leads nowhere", () => {
  expectClose(pageRank(graph(arrows("a>b a>b a>c b>a c>c"))).ranks, [111 / 622, 47 / 311, 417 / 622]);
  const weighted = graph({ from: [0, 1, 2], to: [1, 2, 0], weight: [1, 0, 1] });
  expectClose(pageRank(weighted).ranks, [740 / 2169, 343 / 723, 400 / 2169]);
});

test("the default limit on rounds allows for the damping", () => {
  const web = graph(arrows("a>b b>a c>a"));
  const slow = pageRank(web, { damping: 0.99 });
  expectClose(slow.ranks, [298 / 597, 29701 / 59700, 1 / 300]);
  expect(slow.converged).toBe(true);
  expect(pageRank(web, { maxIter: 3 })).toMatchObject({ nIter: 3, converged: false });
  expectClose(pageRank(web, { damping: 0 }).ranks, [1 / 3, 1 / 3, 1 / 3]);
});

test("dead ends follow the restart weights", () => {
  const { ranks } = pageRank(graph(arrows("a>b b>c")), { personalization: new Map([["b", 5]]) });
  expectClose(ranks, [0, 20 / 37, 17 / 37]);
});

test("only the ratios of weights matter, however large or small they are", () => {
  const ranksAt = (scale) =>
    pageRank(graph({ from: [0, 0, 1], to: [1, 2, 0], weight: [scale, 3 * scale, scale] })).ranks;
  for (const scale of [2 ** -1070, 2 ** 1020]) expect(ranksAt(scale)).toEqual(ranksAt(1));
});

test("converges to the from-scratch ranks, in one block or many", () => {
  const anyCase = fc.record({
    nodes: fc.constantFrom(1, 5, 70, 400),
    edges: fc.integer({ min: 0, max: 900 }),
    weighted: fc.boolean(),
    directed: fc.boolean(),
    personal: fc.boolean(),
    damping: fc.constantFrom(0.1, 0.85, 0.95),
    seed: fc.nat(),
  });
  const agrees = ({ directed, personal, damping, ...shape }) => {
    const [edges, nodes] = [randomEdges(shape), upTo(shape.nodes)];
    const back = directed
      ? []
      : edges.filter(([from, to]) => from !== to).map(([from, to, weight]) => [to, from, weight]);
    const restart = personal ? nodes.map((node) => Number(node === nodes.length - 1)) : undefined;
    const personalization = restart && new Map(restart.entries());
    const result = pageRank(graph(edges, { nodes, directed }), { damping, personalization });
    const expected = plainPageRank(nodes.length, [...edges, ...back], { damping, restart });
    expect(result.converged).toBe(true);
    expect(distance(result.ranks, expected)).toBeLessThan(1e-9 / (1 - damping));
  };
  fc.assert(fc.property(anyCase, agrees), { seed: 1, numRuns: 150 });
});

test.each([1, -1])("converges on a long ring that runs with or against the sweep (%i)", (step) => {
  const edges = upTo(2000).map((node) => [node, (node + step + 2000) % 2000]);
  const result = pageRank(graph(edges, { nodes: upTo(2000) }), { personalization: new Map([[0, 1]]), damping: 0.99 });
  expect(result.converged).toBe(true);
  expectClose(result.rankOf(0), 0.01 / (1 - 0.99 ** 2000));
});

test("a warm start saves rounds, though nodes have come and gone", () => {
  const edges = randomEdges({ nodes: 300, edges: 900, seed: 2 });
  const before = pageRank(graph([["gone", 1], ...edges]));
  const changed = graph([...edges, [5, "new"]]);
  const [cold, warm] = [pageRank(changed), pageRank(changed, { start: before })];
  expect(warm.nIter).toBeLessThan(cold.nIter);
  expect(distance(warm.ranks, cold.ranks)).toBeLessThan(1e-8);
  const settled = new Map(cold.top(Infinity).map(({ node, rank }) => [node, rank * 7]));
  expect(pageRank(changed, { start: settled }).nIter).toBe(1);
});

test.each([false, true])("is bit-identical on 1, 2 and 4 threads (weighted: %s)", (weighted) => {
  const edges = randomEdges({ nodes: 20_000, edges: 300_000, weighted, seed: 3 });
  const web = graph(edges, { nodes: upTo(20_000) });
  const [alone, ...shared] = [1, 2, 4].map((threads) => onThreads(threads, () => pageRank(web, { tol: 1e-4 })));
  expect(distance(alone.result.ranks, plainPageRank(20_000, edges, { rounds: 10 }))).toBeLessThan(1e-3);
  for (const { result, workerChunks } of shared) {
    expect(distance(result.ranks, alone.result.ranks)).toBe(0);
    expect(workerChunks).toBeGreaterThan(0);
  }
});

test.each([false, true])("ranks a graph too large for the cache as the plain way does (weighted: %s)", (weighted) => {
  const [edges, nodes] = [randomEdges({ nodes: 70_000, edges: 90_000, weighted, seed: 4 }), upTo(70_000)];
  const web = graph(edges, { nodes });
  const expected = plainPageRank(nodes.length, edges, { damping: 0.3, rounds: 16 });
  expect(distance(pageRank(web, { damping: 0.3 }).ranks, expected)).toBeLessThan(1e-8);
  const listed = (rows) => Array.from(rows, ([from, to, weight = 1]) => `${from} ${to} ${weight}`).sort();
  expect(listed(web.edges()).join()).toBe(listed(edges).join());
});

test.each([false, true])("links that the kernel cannot hold at once bring the same (weighted: %s)", (weighted) => {
  const edges = randomEdges({ nodes: 500, edges: 4000, weighted, seed: 5 });
  const { links } = graph(edges, { nodes: upTo(500) });
  const expected = new Float64Array(500);
  for (const [from, to, weight] of edges)
    expected[to] += from * (weighted ? weight / (links.outWeights[from] || 1) : 1);
  for (const mostLinks of [4000, 3999, 40]) {
    const { sent, received, pull } = openInflow(holdLinks(new Team(), links, mostLinks));
    sent.set(upTo(500));
    for (let chunk = 0; chunk < links.chunkNodes.length - 1; chunk++) pull(chunk);
    expectClose(received, expected, 1e-12);
  }
});

test("a watcher may rank another graph between rounds", () => {
  const [web, other] = [1, 2].map((seed) => graph(randomEdges({ nodes: 200, edges: 900, seed })));
  const { ranks } = pageRank(web);
  expect(pageRank(web, { onStep: () => pageRank(other) }).ranks).toEqual(ranks);
  expect(pageRank(web, { onProgress: () => pageRank(other) }).ranks).toEqual(ranks);
});

test("shows the textbook's rounds on a small graph", () => {
  const [steps, shares] = [[], []];
  const watchers = { onStep: (step) => steps.push(step), onProgress: (share) => shares.push(share) };
  const result = pageRank(graph(arrows("a>b a>c b>c")), { damping: 0.5, ...watchers });
  expect(steps[0].facts).toEqual({ nodes: 3, edges: 3, "dead ends": 1, damping: 0.5 });
  expectClose(steps[1].snapshot.values, [8 / 36, 11 / 36, 17 / 36]);
  expectClose(steps[1].facts.change, 10 / 36);
  expect(steps.at(-1).table.rows.map((row) => row.slice(0, 2))).toEqual(
    result.nodes.map((node) => [node, result.rankOf(node)]),
  );
  expect(steps).toHaveLength(result.nIter + 1);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.at(-1)).toBe(1);
});

test("keeps names and their types through saving, and breaks ties by order", () => {
  const result = pageRank(graph(["__proto__", 1, "1", -2.5, 2 ** 40].map((node) => [node, "toString"])));
  const loaded = loadModel(JSON.stringify(result));
  expect(loaded.top(9).map(({ node }) => node)).toEqual(["toString", "__proto__", 1, "1", -2.5, 2 ** 40]);
  expect(loaded.top(2)).toEqual(result.top().slice(0, 2));
  expect([loaded.top(0), loaded.rankOf("constructor"), loaded.nIter]).toEqual([[], undefined, result.nIter]);
  expect(() => loaded.top(-1)).toThrow(OptionError);
});

test.each([{ ranks: Float64Array.of(1) }, { ranks: Float64Array.of(Number.NaN, 1) }, { nodes: ["a", "a"] }])(
  "refuses the saved state %j",
  (changes) => {
    const state = { ...pageRank(graph(arrows("a>b"))).state, ...changes };
    expect(() => loadModel(saveModel({ kind: "pageRank", state }))).toThrow(ModelFileError);
  },
);

test.each([
  [{ damping: 1.01 }, /at most 1/],
  [{ tol: 0 }, /above 0/],
  [{ alpha: 0.5 }, /damping/],
  [{ personalization: { a: 1 } }, /a Map/],
  [{ personalization: new Map([["a", -1]]) }, /not negative/],
  [{ personalization: new Map([["a", 0]]) }, /above 0/],
  [{ personalization: new Map([[7, 1]]) }, /7, which is not in the graph/],
  [{ start: new Map([["a", Number.NaN]]) }, /start gives "a" the value NaN/],
])("refuses the options %o", (options, message) => {
  expect(() => pageRank(graph(arrows("a>b")), options)).toThrow(OptionError);
  expect(() => pageRank(graph(arrows("a>b")), options)).toThrow(message);
});

test("refuses bare edges and an empty graph", () => {
  expect(() => pageRank(arrows("a>b"))).toThrow(/result of graph/);
  expect(() => pageRank(graph([]))).toThrow(DataError);
});

test.each([
  [String, Number],
  [Number, String],
])("a node answers to a number or to its text", (inGraph, asked) => {
  const rows = [38, 39, 39, 40, 40, 38, 40, 39].map(inGraph);
  const web = graph({ from: rows.filter((_, at) => at % 2 === 0), to: rows.filter((_, at) => at % 2 === 1) });
  const run = (option, name) => pageRank(web, { [option]: new Map([[name, 1]]), maxIter: 1 });
  for (const option of ["personalization", "start"]) {
    expect(run(option, asked(39)).ranks).toEqual(run(option, inGraph(39)).ranks);
    expect(run(option, asked(39)).ranks).not.toEqual(run(option, asked(38)).ranks);
  }
  const result = pageRank(web);
  expect(result.rankOf(asked(39))).toBe(result.ranks[result.nodes.indexOf(inGraph(39))]);
  const renamed = graph([...web.edges()].map(([from, to]) => [asked(from), asked(to)]));
  expect(pageRank(renamed, { start: result }).nIter).toBe(1);
  expect(result.rankOf("039")).toBeUndefined();
  expect(() => run("personalization", "39.0")).toThrow(/not in the graph/);
});

test("where a graph has both a number and its text, each names only its own node", () => {
  const loops = graph([1, "1"].map((node) => [node, node]));
  const result = pageRank(loops, { personalization: new Map([["1", 1]]) });
  expect([result.rankOf(1), result.rankOf("1")]).toEqual([0, 1]);
  const starts = [];
  pageRank(loops, {
    damping: 0.5,
    start: new Map([[1, 0.75]]),
    onStep: ({ snapshot }) => starts.push(snapshot.values),
  });
  expect([...starts[0]]).toEqual([0.75, 0.25]);
});
