/** Stepping and playing through a run. */
import type { Outcome } from "../protocol.js";
import { find } from "./dom.js";
import type { Panel } from "./panel.js";
import type { State } from "./state.js";

/** A run plays in about `whole` milliseconds, within these limits on a step. */
const PACE = { whole: 9000, fastest: 40, slowest: 900 };
const MOST_INDENT = 8;
const OUTLINE_ROWS = 6;

export function transportPanel(state: State): Panel {
  const [play, previous, next] = ["play", "previous", "next"].map((id) => find(id, HTMLButtonElement));
  const slider = find("step", HTMLInputElement);
  const outline = find("outline", HTMLSelectElement);
  let [index, last, isPlaying, timer, listed] = [0, 0, false, 0, -1];

  function setPlaying(playing: boolean): void {
    isPlaying = playing;
    play.textContent = playing ? "Pause" : "Play";
    clearTimeout(timer);
  }

  function goTo(step: number, playing = false): void {
    setPlaying(playing);
    index = Math.min(Math.max(step, 0), last);
    state.look({ step: index });
  }

  play.onclick = () => (isPlaying ? setPlaying(false) : goTo(index < last ? index + 1 : 0, true));
  previous.onclick = () => goTo(index - 1);
  next.onclick = () => goTo(index + 1);
  slider.oninput = () => goTo(slider.valueAsNumber);
  outline.onchange = () => goTo(outline.selectedIndex);

  return {
    follow() {
      if (state.request.revision !== listed) setPlaying(false);
    },
    show({ outcome }, isNewest) {
      if (!isNewest && outcome) return;
      [index, last] = outcome ? [outcome.index, outcome.outline.length - 1] : [0, 0];
      if (listed !== state.request.revision || !outcome) listSteps(outline, outcome?.outline ?? []);
      listed = outcome ? state.request.revision : -1;
      for (const control of [play, previous, next, slider]) control.disabled = last === 0;
      Object.assign(slider, { max: last, value: index, ariaValueText: outcome?.step.title });
      outline.selectedIndex = index;
      const position = outcome ? `${index + 1} of ${last + 1}` : "";
      find("position", HTMLElement).textContent = position;
      find("subject", HTMLElement).textContent =
        `${state.algorithm.name} on ${state.source.title}${position && `, step ${position}`}`;

      setPlaying(isPlaying && index < last);
      const pause = Math.min(Math.max(PACE.whole / last, PACE.fastest), PACE.slowest);
      if (isPlaying) timer = window.setTimeout(() => goTo(index + 1, true), pause);
    },
  };
}

function listSteps(menu: HTMLSelectElement, steps: Outcome["outline"]): void {
  menu.replaceChildren(
    ...steps.map(({ title, depth }) => new Option("\u2003".repeat(Math.min(depth, MOST_INDENT)) + title)),
  );
  menu.size = Math.min(steps.length, OUTLINE_ROWS);
  menu.hidden = steps.length < 2;
}
