/** Joins the parts of the page: a change of state becomes an address and a request to the worker, and its reply is shown. */
import { BLOCK_STYLES } from "../../src/report/styles.js";
import type { Greeting, Progress, Reply, Request } from "../protocol.js";
import { readAddress } from "./address.js";
import { codePanel } from "./code-panel.js";
import { columnsPanel } from "./columns-panel.js";
import { dataPanel } from "./data-panel.js";
import { create } from "./dom.js";
import { areAkin, Engine } from "./engine.js";
import { filePanel } from "./file-panel.js";
import { SceneHistory } from "./history.js";
import { optionsPanel } from "./options-panel.js";
import type { Panel } from "./panel.js";
import { picturesPanel } from "./pictures.js";
import type { Scene } from "./scene.js";
import { stagePanel } from "./stage.js";
import { type Change, State } from "./state.js";
import { notify, Status } from "./status.js";
import { transportPanel } from "./transport.js";
import { workingPanel } from "./working-panel.js";

/** The user did not ask for the work that an address starts, so it may take only this long. */
const ADDRESS_SECONDS = 20;
/** A quicker run goes straight to its results. */
const PREVIEW_MS = 300;
const PARTS = [
  dataPanel,
  filePanel,
  columnsPanel,
  optionsPanel,
  transportPanel,
  stagePanel,
  workingPanel,
  picturesPanel,
  codePanel,
];

document.head.prepend(create("style", {}, BLOCK_STYLES));
const engine = new Engine({ greet, progress, reply: show });
const status = new Status(() => engine.cancel(["Stopped."]));
const past = new SceneHistory(move);
let state: State | undefined;
let panels: Panel[] = [];
/** The request whose results are on show, if any are. */
let shown: Request | undefined;
let [revision, limit, preview] = [0, 0, 0];

/** Each new worker greets the page, but only the first starts it. */
function greet({ algorithms }: Greeting): void {
  if (state) return;
  const started = new State(algorithms, readAddress("", algorithms).scene, update);
  state = started;
  panels = PARTS.map((part) => part(started));
  move();
}

function move(known?: Scene): void {
  if (!state) return;
  const { scene, message } = known ? { scene: known } : readAddress(location.hash, state.algorithms);
  state.restore(scene);
  notify(message);
  const reason = `Stopped: what this address asks for takes over ${ADDRESS_SECONDS} seconds.`;
  if (!known) limit = window.setTimeout(() => engine.cancel([reason]), 1000 * ADDRESS_SECONDS);
}

function update(change: Change): void {
  if (!state) return;
  const { request, scene } = state;
  const isNewRun = request.revision !== revision;
  revision = request.revision;
  if (isNewRun) for (const timer of [preview, limit]) clearTimeout(timer);
  if (change === "new") notify();
  if (shown && !areAkin(shown, request)) shown = undefined;
  const isStale = shown !== undefined && shown.revision !== revision;
  const stage = shown && !isStale ? "Drawing" : "Fitting";
  status.begin(stage, `${scene.algorithm.name} on ${scene.source.title}`, isStale);
  engine.ask(request);
  for (const panel of panels) panel.follow?.();
  if (!shown && isNewRun) for (const panel of panels) panel.show?.({ notes: [] }, false);
  if (change === "new") past.add(scene);
  else past.amend(scene);
}

function progress(told: Progress): void {
  status.progress(told);
  const { soFar } = told;
  if (!soFar || shown) return;
  clearTimeout(preview);
  preview = window.setTimeout(() => {
    for (const panel of panels) panel.show?.(soFar, true);
  }, PREVIEW_MS);
}

function show(reply: Reply, isNewest: boolean): void {
  if (!isNewest && !shown) return;
  clearTimeout(preview);
  if (!state) notify(reply.error?.filter((part) => typeof part === "string").join(""));
  if (isNewest) {
    clearTimeout(limit);
    shown = state?.request;
    status.end();
  }
  for (const panel of panels) {
    try {
      panel.show?.(reply, isNewest);
    } catch (error) {
      notify(`Part of the result could not be drawn: ${error}`);
      reportError(error);
    }
  }
}
