import { parseHTML } from "linkedom";
import { drawChart, isFluid, isWideChart } from "./charts/draw.js";
import { FONT } from "./charts/theme.js";
import type { Chart, Report } from "./document.js";
import { htmlMaker, svgMaker } from "./dom.js";
import { blockElement } from "./elements.js";
import { PAPER } from "./grid.js";
import { plain } from "./labels.js";
import { BLOCK_STYLES } from "./styles.js";

/**
 * With no script to redraw it, a chart would shrink with the screen, text and all. So it is drawn for each of these
 * widths, and the styles show the one that fits.
 */
const HALF_WIDTHS = { phone: 340, "tablet desk": 530 };
const WHOLE_WIDTHS = { phone: 340, tablet: PAPER.width, desk: 1120 };
/** The page has no scripts and fetches nothing, and the browser is told to hold it to that. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

const PAGE_STYLES = `
body { margin: 0 auto; padding: 1.5rem min(1rem, 2vw) 3rem; max-width: 1170px; background: var(--desk); color: var(--ink); font: 16px/1.45 ${FONT}; --narrowest: 540px; }
h1 { font-size: 1.5rem; margin: 0 0 .5rem; }
header { overflow-wrap: anywhere; }
header ul { margin: 0 0 1rem; padding-left: 1.1rem; font-size: .9rem; }
.phone, .tablet, .desk { display: none; }
@media screen and (width < 720px) { .phone { display: block; } }
@media print, (720px <= width < 1200px) { .tablet { display: block; } }
@media screen and (width >= 1200px) { .desk { display: block; } }
@media print { body { padding: 0; background: none; font-size: 13px; } }
`;

export function emptyDocument(): Document {
  return parseHTML("<html></html>").document;
}

/** One self-contained page, which works offline. */
export function reportHtml({ title, notes = [], blocks }: Report): string {
  const document = emptyDocument();
  const html = htmlMaker(document);
  const head = html(
    "head",
    {},
    html("meta", { charset: "utf-8" }),
    html("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    html("meta", { "http-equiv": "Content-Security-Policy", content: POLICY }),
    // linkedom writes an HTML title's text unescaped, but escapes that of an SVG element.
    svgMaker(document)("title", {}, plain(title)),
    html("style", {}, BLOCK_STYLES + PAGE_STYLES),
  );
  const header = html(
    "header",
    {},
    html("h1", {}, plain(title)),
    html("ul", { class: "faint" }, ...notes.map((note) => html("li", {}, plain(note)))),
  );
  const main = html(
    "main",
    { class: "blocks" },
    ...blocks.map((block) =>
      blockElement(block, { document, width: WHOLE_WIDTHS.desk }, (chart) => drawings(chart, document)),
    ),
  );
  const page = html("html", { lang: "en" }, head, html("body", {}, header, main));
  return `<!doctype html>\n${withShortCoordinates(page).outerHTML}\n`;
}

function drawings(chart: Chart, document: Document): Element[] {
  try {
    if (isFluid(chart)) return [drawChart(chart, { document, width: WHOLE_WIDTHS.desk })];
    return Object.entries(isWideChart(chart) ? WHOLE_WIDTHS : HALF_WIDTHS).map(([screens, width]) =>
      htmlMaker(document)("div", { class: screens }, drawChart(chart, { document, width })),
    );
  } catch (error) {
    // One chart must not cost the reader all the others.
    return [htmlMaker(document)("p", { class: "failure" }, `This could not be drawn: ${error}`)];
  }
}

/** Plot writes positions to 15 decimals, which would double the page's size. */
function withShortCoordinates(page: Element): Element {
  for (const mark of page.querySelectorAll("circle, rect")) {
    for (const name of ["cx", "cy", "x", "y", "width", "height"]) {
      const value = mark.getAttribute(name);
      if (value?.includes(".") && !value.endsWith("%")) mark.setAttribute(name, Number(value).toFixed(1));
    }
  }
  return page;
}
