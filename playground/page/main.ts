/** Joins the parts of the page: a change of state becomes a request to the worker, and its reply is shown. */
import { BLOCK_STYLES } from "../../src/report/styles.js";
import type { Greeting, Reply } from "../protocol.js";
import { codePanel } from "./code-panel.js";
import { dataPanel } from "./data-panel.js";
import { create, find } from "./dom.js";
import { Engine } from "./engine.js";
import { filePanel } from "./file-panel.js";
import { optionsPanel } from "./options-panel.js";
import type { Panel } from "./panel.js";
import { picturesPanel } from "./pictures.js";
import { stagePanel } from "./stage.js";
import { State } from "./state.js";
import { transportPanel } from "./transport.js";
import { workingPanel } from "./working-panel.js";

document.head.prepend(create("style", {}, BLOCK_STYLES));
const main = find("main", HTMLElement);

const engine = new Engine(greet, show);
const state = new State(update);
const parts = [dataPanel, filePanel, optionsPanel, transportPanel, stagePanel, workingPanel, picturesPanel, codePanel];
const panels: Panel[] = parts.map((part) => part(state));

function greet({ algorithms }: Greeting): void {
  state.offer(algorithms);
  for (const panel of panels) panel.follow?.();
}

function show(reply: Reply, isNewest: boolean): void {
  main.ariaBusy = String(!isNewest);
  for (const panel of panels) panel.show?.(reply, isNewest);
}

function update(): void {
  main.ariaBusy = "true";
  engine.ask(state.request);
  for (const panel of panels) panel.follow?.();
}

update();
