/** A table with shaded cells, so that every figure is there to read, however many there are. */
import { figureText } from "../../data/figures.js";
import type { ChartOf } from "../document.js";
import { type Child, htmlMaker } from "../dom.js";
import { type GridColumn, gridElements } from "../grid.js";
import { shorten, shortLabels, textWidth } from "../labels.js";
import type { Canvas } from "../room.js";
import { type Shading, shadeKey, shader } from "./key.js";

const MOST_ACROSS = 40;
const LONGEST_NAME = 100;
/** Names are written upwards if, side by side, they would be wider than this and than their figures. */
const WIDEST_HEADS = 420;
/** Black and white stand out equally from a colour this light, out of 255. */
const MIDDLE_GREY = 118;

export function heatmap(chart: ChartOf<"heatmap">, canvas: Canvas): Child[] {
  const { cells, signed, xLabel, yLabel, whole } = chart;
  const namesOf = (names: readonly string[], noun: string, all?: number) =>
    shortLabels(names.slice(0, canvas.room.take(names.length, MOST_ACROSS, { noun, all })), LONGEST_NAME);
  const down = namesOf(chart.rowNames, "rows", whole?.rows);
  const across = namesOf(chart.columnNames, "columns", whole?.columns);
  const figures = across.map((_, column) => down.map((_, row) => cells.data[row * cells.cols + column]));
  const largest = figures.flat().reduce((most, figure) => Math.max(most, Math.abs(figure) || 0), 0) || 1;
  const shading: Shading = signed
    ? { type: "linear", scheme: "rdbu", domain: [-largest, largest] }
    : { type: "sqrt", scheme: "blues", domain: [0, largest] };
  const shade = shader(shading);
  const textOf = (figure: number) => (Number.isNaN(figure) ? "" : signed ? figure.toFixed(2) : figureText(figure));
  const isUpwards = across.some((name) => name.length > 4) && textWidth(across.join("  ")) > WIDEST_HEADS;

  const axes = [yLabel && `${yLabel} down`, xLabel && `${xLabel} across`].filter(Boolean).join(", ");
  const columns = across.map(
    (head, at): GridColumn => ({
      head,
      texts: figures[at].map(textOf),
      isNumeric: true,
      headLook: isUpwards ? { class: "upwards" } : undefined,
      cellLook: (row) => ({ style: Number.isNaN(figures[at][row]) ? "" : cellStyle(shade(figures[at][row])) }),
    }),
  );
  return [
    axes ? htmlMaker(canvas.document)("p", { class: "axis" }, shorten(axes)) : undefined,
    ...gridElements([{ head: "", texts: down, isNumeric: false }, ...columns], canvas, "heatmap"),
    shadeKey(signed ? "value" : "count", shading, canvas),
  ];
}

/** `colour` is "rgb(r, g, b)". */
function cellStyle(colour: string): string {
  const [red, green, blue] = (colour.match(/\d+/g) ?? []).map((level) => Number(level) ** 2.2);
  const lightness = (0.2126 * red + 0.7152 * green + 0.0722 * blue) ** (1 / 2.2);
  return `background:${colour};color:${lightness > MIDDLE_GREY ? "#000" : "#fff"}`;
}
