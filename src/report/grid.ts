/** Cells as a table. Where its width is known, on paper or a live page, a wide one goes on below in bands of columns. */
import { type Attributes, htmlMaker } from "./dom.js";
import { textWidth } from "./labels.js";
import type { Page } from "./room.js";

export interface GridColumn {
  readonly head: string;
  readonly texts: readonly string[];
  readonly isNumeric: boolean;
  readonly headLook?: Attributes;
  readonly cellLook?: (row: number) => Attributes;
}

/** Within the margins of A4 or Letter, in pixels. */
export const PAPER = { width: 680, height: 900 };
/** The type's size and a cell's padding for each kind of table, as in the styles. */
const PRINTED = { grid: { size: 11, padding: 10 }, heatmap: { size: 10, padding: 4 } };
const LIVE = { size: 13, padding: 7 };
type Kind = keyof typeof PRINTED;
type Look = typeof LIVE;
/** Text wraps beyond this width. */
const WIDEST_WORD = 110;
/** Only such words may be broken, or a narrow screen would break them all. */
const LONG_WORD = /\S{15}/;
/** Of a head that is written upwards, in pixels. */
const UPWARDS = { length: 150, line: 16 };

/** The first column names the rows, so each band repeats it. */
export function gridElements(
  columns: readonly GridColumn[],
  { document, width, isLive }: Page,
  kind: Kind = "grid",
): Element[] {
  const html = htmlMaker(document);
  const table = (shown: readonly GridColumn[]) => {
    const lookOf = (text: string, at: number): Attributes => {
      const classes = [shown[at].isNumeric && "number", LONG_WORD.test(text) && "long"].filter(Boolean);
      return classes.length > 0 ? { class: classes.join(" ") } : {};
    };
    const heads = shown.map(({ head, headLook }, at) =>
      html("th", { scope: "col", ...lookOf(head, at), ...headLook }, head),
    );
    const cells = (row: number) =>
      shown.map(({ texts, cellLook }, at) => html("td", { ...lookOf(texts[row], at), ...cellLook?.(row) }, texts[row]));
    const body = html("tbody");
    for (const row of shown[0]?.texts.keys() ?? []) body.append(html("tr", {}, ...cells(row)));
    return html("table", { class: kind }, html("thead", {}, html("tr", {}, ...heads)), body);
  };
  const printed = bandsOf(columns, PRINTED[kind], PAPER.width);
  // A heatmap is read as one picture, so it scrolls.
  const shown = isLive && kind === "grid" ? bandsOf(columns, LIVE, width) : [columns];
  const isSame = shown.length === 1 && printed.length === 1;
  const onScreen = html("div", { class: isSame ? "scroll" : "scroll on-screen", tabindex: 0 }, ...shown.map(table));
  return isSame ? [onScreen] : [onScreen, html("div", { class: "on-paper" }, ...printed.map(table))];
}

/** The least that a column needs. A head with a look of its own is written upwards. */
function leastWidth({ head, texts, isNumeric, headLook }: GridColumn, { size, padding }: Look): number {
  const widest = (all: readonly string[]) => all.reduce((most, text) => Math.max(most, textWidth(text)), 0);
  const ofHead = headLook ? Math.ceil(textWidth(head) / UPWARDS.length) * UPWARDS.line : widest(head.split(" "));
  const ofCells = isNumeric ? widest(texts) : Math.min(widest(texts), WIDEST_WORD);
  return (size / 12) * Math.max(Math.min(ofHead, WIDEST_WORD), ofCells) + padding;
}

function bandsOf([first, ...rest]: readonly GridColumn[], look: Look, room: number): GridColumn[][] {
  const bands: GridColumn[][] = [];
  let spare = 0;
  for (const column of rest) {
    const width = leastWidth(column, look);
    if (width > spare) {
      bands.push([first]);
      spare = room - leastWidth(first, look);
    }
    bands[bands.length - 1].push(column);
    spare -= width;
  }
  return bands.length > 0 ? bands : [first ? [first] : []];
}
