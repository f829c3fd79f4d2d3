/** The look of blocks and charts, in the reports and the playground: light, dark and on paper. */
import { FONT } from "./charts/theme.js";

const THEME = `
:root { color-scheme: light; --ink: #1f2933; --faint: #56616d; --paper: #fff; --desk: #f4f5f7; --line: #dde1e6; --edge: #b4bcc6; }
@media screen and (prefers-color-scheme: dark) {
  :root { color-scheme: dark; --ink: #e6eaee; --faint: #a9b3be; --paper: #1b2026; --desk: #111418; --line: #333b45; --edge: #5c6773; }
}
@media (forced-colors: active) { :root { --ink: CanvasText; --faint: CanvasText; --paper: Canvas; } }
`;

const BLOCKS = `
.blocks { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, var(--narrowest, 460px)), 1fr)); grid-auto-flow: dense; gap: 1rem; }
.blocks .wide { grid-column: 1 / -1; }
.blocks section { background: var(--paper); border: 1px solid var(--line); border-radius: 8px; padding: 1rem 1.25rem; min-width: 0; }
.blocks h2 { font-size: 1rem; margin: 0 0 .75rem; }
h2, .finding, .step p, figcaption, .key, .axis, .outline, .bars { overflow-wrap: anywhere; }
.finding { margin: 0; font-size: 1.05rem; }
.scroll { overflow-x: auto; }
/* A phone hides its scroll bars, so a shadow marks the side that has more. The covers scroll, and the shadows stay. */
figure > .scroll { background: linear-gradient(var(--paper) 0 0) left / 16px 100% no-repeat local, linear-gradient(var(--paper) 0 0) right / 16px 100% no-repeat local, linear-gradient(90deg, var(--edge), transparent) left / 14px 100% no-repeat, linear-gradient(270deg, var(--edge), transparent) right / 14px 100% no-repeat; }
.faint, figcaption { color: var(--faint); }
.step { margin: 0 0 .6rem calc(var(--depth) * min(1.25rem, 1.5vw)); }
.step p { margin: .6rem 0 .2rem; }
figure { margin: 0; outline: 0; }
figcaption { margin-top: .3rem; font-size: 13px; }
figcaption button { min-height: 0; padding: .1rem .5rem; }
pre { margin: 0; font-size: .85rem; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
.step table { font-size: 13px; }
th, td { padding: .2rem 1.1rem .2rem 0; text-align: left; border-bottom: 1px solid var(--line); }
@media screen { .grid:has(th:nth-child(20)) :is(th, td) { padding-right: .5rem; } }
th { color: var(--faint); font-weight: 600; vertical-align: bottom; border-bottom-color: var(--edge); }
:is(th, td):last-child { padding-right: 0; }
.long { overflow-wrap: anywhere; min-width: 8em; }
.number { text-align: right; }
td.number { white-space: nowrap; }
table + table { margin-top: 1rem; break-inside: avoid; }
.on-paper { display: none; }
@media screen and (max-width: 600px) { .blocks section { padding: .75rem; } .grid { font-size: 13px; } th, td { padding-right: .45rem; } }
`;

const CHARTS = `
.plot { max-width: 100%; margin-inline: auto; }
.plot > svg, .picture-only > svg { display: block; max-width: 100%; height: auto; margin-inline: auto; --plot-background: var(--paper); }
.lattice > svg { display: block; max-width: 100%; height: auto; margin: 0 auto .5rem; }
.halo { stroke: var(--paper); }
.axis, .key, .bars, .outline { font: 13px/1.35 ${FONT}; }
.axis { margin: 0; color: var(--faint); }
.axis.across { text-align: right; }
.key { display: flex; flex-wrap: wrap; align-items: center; gap: .1rem .9rem; margin: .4rem 0; }
.key svg, .outline svg { margin-right: .3rem; vertical-align: -1px; }
.bars { display: grid; grid-template-columns: fit-content(40%) minmax(20%, 1fr) auto; gap: .4rem .5rem; align-items: center; font-variant-numeric: tabular-nums; }
.bars > .axis { grid-column: 1 / -1; }
.bars > span { text-align: right; }
.bars > svg { overflow: visible; contain: inline-size; }
.heatmap { font-size: 12px; print-color-adjust: exact; }
.heatmap :is(th, td) { padding: .25rem .4rem; border: 1px solid var(--paper); }
.heatmap .number { text-align: center; }
.half .heatmap td.number { min-width: 28px; height: 26px; }
.heatmap td:first-child { max-width: 16em; text-align: right; }
.heatmap .upwards { writing-mode: sideways-lr; max-height: 150px; height: 150px; text-align: left; vertical-align: middle; overflow-wrap: anywhere; }
.outline { margin: 0; padding: 0; list-style: none; }
.outline li { --indent: calc(var(--depth) * 14px); padding: .12rem 0 .12rem var(--indent); background: repeating-linear-gradient(90deg, var(--edge) 0 1px, transparent 1px 14px) 3px 0 / max(0px, var(--indent) - 3px) 100% no-repeat; print-color-adjust: exact; }
`;

const PRINT = `
@page { margin: 14mm; }
@media print {
  .blocks { display: block; }
  .blocks section { margin-top: 1.2rem; padding: 0; border: 0; }
  .finding { margin-top: .4rem; }
  .step { margin-left: calc(var(--depth) * 4px); }
  .scroll, figure > .scroll { overflow: visible; background: none; }
  .lattice > svg { zoom: .85; }
  .on-screen, figcaption button { display: none; }
  .on-paper { display: block; }
  table, .step table, pre { font-size: 11px; }
  .heatmap { font-size: 10px; }
  th, td { padding: 2px 10px 2px 0; }
  .heatmap :is(th, td) { padding: 3px 1.5px; }
  pre { white-space: pre-wrap; overflow-wrap: anywhere; }
  h2, .step p, .axis:not(.across) { break-after: avoid; }
  figcaption { break-before: avoid; }
  tr, li, .step p, .plot, .picture-only, .bars > *, section:has(.plot, .heatmap, .bars) { break-inside: avoid; }
}
`;

export const BLOCK_STYLES = THEME + BLOCKS + CHARTS + PRINT;
