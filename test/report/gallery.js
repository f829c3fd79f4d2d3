// One of every kind of chart, with the names and numbers that are hardest to fit.
import { agglomerativeClustering, c45, cart } from "orebody";
import { generator } from "../support/data.js";

const QUESTION = "How satisfied were you with the service that you received in the";
export const LONG_NAMES = ["morning", "evening", "weekend"].map((time) => `${QUESTION} ${time} at our branch office?`);
export const LETTERS = [..."ABCDEFGHIJKLMNOPQRSTUVWXYZ"];

export const upTo = (length, make = (at) => at) => Array.from({ length }, (_, at) => make(at));
export const chartBlock = (title, chart) => ({ type: "chart", title, chart });

export function treeChart(model) {
  return { kind: "tree", nodes: model.nodes(), classes: model.classes };
}

/** A root with a branch for each town. */
export function bushyTree(towns) {
  const rows = upTo(8 * towns, (at) => ({ town: `town${at % towns}x` }));
  return c45().fit(
    rows,
    rows.map((_, at) => ((at % towns) % 2 ? "north" : "south")),
  );
}

export function largeTree() {
  const random = generator(3);
  const rows = upTo(600, () => Object.fromEntries(LONG_NAMES.map((name) => [name, random.uniform()])));
  return cart().fit(
    rows,
    rows.map(() => LETTERS[Math.floor(3 * random.uniform())]),
  );
}

export function gallery() {
  const random = generator(1);
  const noise = (count, size = 1, from = 0) => upTo(count, () => from + size * random.uniform());
  const [xLabel, yLabel] = LONG_NAMES;
  const axes = { xLabel, yLabel };
  const grid = (rowNames, columnNames, data) => {
    const cells = { rows: rowNames.length, cols: columnNames.length, data: Float64Array.from(data) };
    return { kind: "heatmap", xLabel: "predicted", yLabel: "actual", rowNames, columnNames, cells };
  };
  const small = cart().fit([[1], [2], [3], [4]], ["a", "a", "b", "b"]);
  const curve = (name) => ({ name, x: [0, 1, 2], y: noise(3, 4e9), errors: noise(3, 1e8) });
  const charts = {
    "small tree": treeChart(small),
    "bushy tree": treeChart(bushyTree(40)),
    "large tree": treeChart(largeTree()),
    bars: { kind: "bars", valueLabel: xLabel, labels: LONG_NAMES, values: [4e12, -2e12, 3], errors: [1e11, 2e11, 0] },
    histogram: { kind: "histogram", xLabel, values: noise(300, 9, 1e12) },
    dates: { kind: "histogram", xLabel, values: noise(300, 4e10, 1e12), dates: true },
    bins: { kind: "bins", xLabel, bins: upTo(3, (at) => ({ low: at, high: at + 1, count: 1_234_567 * (at + 1) })) },
    lines: { kind: "lines", ...axes, series: LETTERS.map(curve), mark: { label: "chosen", x: 1, y: 2e9 } },
    bands: { kind: "bands", ...axes, series: LONG_NAMES.map(curve), ticks: LONG_NAMES },
    scatter: {
      kind: "scatter",
      ...axes,
      x: noise(78, 1e-9),
      y: noise(78, 9e6),
      groups: [LETTERS, LETTERS, LETTERS].flat(),
    },
    shaded: {
      kind: "scatter",
      ...axes,
      x: noise(50, 1e200),
      y: noise(50, 1, -1e9),
      shades: { label: "lift", values: noise(50) },
    },
    confusion: grid(
      LETTERS,
      LETTERS,
      upTo(26 * 26, (at) => 1000 + (at ** 2 % 9000)),
    ),
    signed: {
      ...grid(
        LONG_NAMES,
        LONG_NAMES,
        upTo(9, (at) => at / 4 - 1),
      ),
      signed: true,
    },
    dendrogram: {
      kind: "dendrogram",
      ...agglomerativeClustering()
        .fit(upTo(90, () => noise(2, 1e9)))
        .dendrogram(),
    },
    silhouette: { kind: "silhouette", values: noise(90), clusters: upTo(90, (at) => at % 3) },
  };
  return Object.entries(charts).map(([title, chart]) => chartBlock(title, chart));
}
