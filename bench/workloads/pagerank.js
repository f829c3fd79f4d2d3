import { readFileSync } from "node:fs";
import { graph, pageRank } from "orebody";
import { generator, publicFile } from "../support/data.js";
import { python } from "../support/peers.js";

/** A change of 1e-11 bounds the L1 error by 1e-10 at the default damping. */
const OPTIONS = { tol: 1e-11 };
const MAX_ERROR = 1e-10;
/** Ranks are compared as sums over this many residues of the node's number, which keeps the answer small. */
const BINS = 100_000;

/** In-degrees and out-degrees both follow power laws, and a node's number says nothing of its degree. */
function skewedEdges(nodes, edges, weighted) {
  const { uniform, below } = generator(1);
  const shuffled = () => {
    const order = new Int32Array(nodes);
    for (let at = 0; at < nodes; at++) {
      const other = below(at + 1);
      order[at] = order[other];
      order[other] = at;
    }
    return order;
  };
  const draw = (power, order) => new Int32Array(edges).map(() => order[Math.floor(nodes * uniform() ** power)]);
  const columns = { from: draw(2, shuffled()), to: draw(3, shuffled()) };
  return { nodes, edges: weighted ? { ...columns, weight: new Float64Array(edges).map(uniform) } : columns };
}

function edgesIn(name) {
  const { path, missing } = publicFile(`graphs/${name}`);
  const data = () => {
    const lines = readFileSync(path, "utf8").match(/^\d+\s\d+/gm);
    const [nodes, edges] = [new Map(), lines.map((line) => line.split(/\s/))];
    const numberOf = (node) => nodes.get(node) ?? nodes.set(node, nodes.size).size - 1;
    const [from, to] = [0, 1].map((end) => Int32Array.from(edges, (edge) => numberOf(edge[end])));
    return { nodes: nodes.size, edges: { from, to } };
  };
  return { missing, data };
}

const build = ({ nodes, edges, directed }) =>
  graph(edges, { nodes: new Int32Array(nodes).map((_, node) => node), directed });

function binned({ ranks }) {
  const sums = Array(Math.min(BINS, ranks.length)).fill(0);
  for (let node = 0; node < ranks.length; node++) sums[node % BINS] += ranks[node];
  return sums;
}

const solving = (name, input, source) => ({
  name: `pagerank/${name}`,
  input: `${input}, on a built graph`,
  ours: (data) => {
    const built = build(data);
    return { run: () => pageRank(built, OPTIONS), answer: binned };
  },
  peer: python("igraph PRPACK", "pagerank_peer.solve"),
  agree: (ours, theirs) => ours.reduce((error, sum, at) => error + Math.abs(sum - theirs[at]), 0) <= MAX_ERROR,
  ...source,
});

const large = (size) => skewedEdges(size.rows(1_000_000), size.rows(10_000_000));
const medium = (size, weighted) => skewedEdges(size.rows(200_000), size.rows(2_000_000), weighted);

export default [
  solving("skewed", "1,000,000 nodes, 10,000,000 skewed edges, L1 error 1e-10", { target: 6, data: large }),
  {
    // Ours lays the edges out for the solver and adds up out-weights here. igraph indexes them by both ends here,
    // and converts them for PRPACK inside each call of its solver.
    name: "pagerank/build",
    input: "building that graph from two columns of integers",
    data: large,
    ours: (data) => ({ run: () => build(data), answer: ({ nodes, edgeCount }) => [nodes.length, edgeCount] }),
    peer: python("igraph", "pagerank_peer.build"),
    agree: (ours, theirs) => `${ours}` === `${theirs}`,
  },
  solving("weighted", "200,000 nodes, 2,000,000 weighted edges", { data: (size) => medium(size, true) }),
  solving("undirected", "200,000 nodes, 2,000,000 undirected edges", {
    data: (size) => {
      const { nodes, edges } = medium(size);
      // igraph counts an undirected loop twice, so there are none.
      const to = edges.to.map((node, at) => (node === edges.from[at] ? (node + 1) % nodes : node));
      return { nodes, edges: { from: edges.from, to }, directed: false };
    },
  }),
  solving("tiny", "150 nodes, 1,500 edges", { data: () => skewedEdges(150, 1500) }),
  solving("wiki-vote", "Wiki-Vote.txt", edgesIn("Wiki-Vote.txt")),
  solving("email", "email-Eu-core.txt", edgesIn("email-Eu-core.txt")),
];
