/** Cells as a table. A screen scrolls a wide one; paper cannot, so there it goes on below, in bands of columns. */
import { type Attributes, htmlMaker } from "./dom.js";
import { textWidth } from "./labels.js";

export interface GridColumn {
  readonly head: string;
  readonly texts: readonly string[];
  readonly isNumeric: boolean;
  readonly headLook?: Attributes;
  readonly cellLook?: (row: number) => Attributes;
}

/** Within the margins of A4 or Letter, in pixels. */
export const PAPER = { width: 680, height: 900 };
/** For each kind of table, its type's size and a cell's padding on paper, as in the styles. */
const PRINTED = { grid: { size: 11, padding: 10 }, heatmap: { size: 10, padding: 4 } };
type Kind = keyof typeof PRINTED;
/** Text wraps beyond this width. */
const WIDEST_WORD = 120;
/** Only such words may be broken, or a narrow screen would break them all. */
const LONG_WORD = /\S{15}/;
/** Of a head that is written upwards, in pixels. */
const UPWARDS = { length: 150, line: 16 };

/** The first column names the rows, so each band repeats it. */
export function gridElements(columns: readonly GridColumn[], document: Document, kind: Kind = "grid"): Element[] {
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
  const bands = bandsOf(columns, kind);
  const whole = html("div", { class: bands.length > 1 ? "scroll on-screen" : "scroll", tabindex: 0 }, table(columns));
  return bands.length > 1 ? [whole, html("div", { class: "on-paper" }, ...bands.map(table))] : [whole];
}

/** The least that a column can be printed in. A head with a look of its own is written upwards. */
function printedWidth({ head, texts, isNumeric, headLook }: GridColumn, kind: Kind): number {
  const widest = (all: readonly string[]) => all.reduce((most, text) => Math.max(most, textWidth(text)), 0);
  const ofHead = headLook ? Math.ceil(textWidth(head) / UPWARDS.length) * UPWARDS.line : widest(head.split(" "));
  const ofCells = isNumeric ? widest(texts) : Math.min(widest(texts), WIDEST_WORD);
  return (PRINTED[kind].size / 12) * Math.max(Math.min(ofHead, WIDEST_WORD), ofCells) + PRINTED[kind].padding;
}

function bandsOf([first, ...rest]: readonly GridColumn[], kind: Kind): GridColumn[][] {
  const bands: GridColumn[][] = [];
  let spare = 0;
  for (const column of rest) {
    const width = printedWidth(column, kind);
    if (width > spare) {
      bands.push([first]);
      spare = PAPER.width - printedWidth(first, kind);
    }
    bands[bands.length - 1].push(column);
    spare -= width;
  }
  return bands;
}
