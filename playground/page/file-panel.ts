/** Opening the user's file, and saying how to read it. */
import type { Value } from "../controls.js";
import { READING_OPTIONS, type ReadingOption } from "../data/reading.js";
import { OWN_FILE } from "../data/sources.js";
import { create, find } from "./dom.js";
import type { Panel } from "./panel.js";
import type { State } from "./state.js";

export function filePanel(state: State): Panel {
  const holder = find("reading", HTMLDetailsElement);
  const menus = READING_OPTIONS.map((option) => readingMenu(option, state));
  const rows = READING_OPTIONS.map(({ label }, at) => create("label", { className: "field inline" }, label, menus[at]));
  holder.append(...rows);
  takeFiles((file) => file && state.openFile(file));

  return {
    follow() {
      holder.hidden = state.source.id !== OWN_FILE;
      for (const [at, { name, stops, input = state.input }] of READING_OPTIONS.entries()) {
        rows[at].hidden = input !== state.input;
        menus[at].selectedIndex = stops.indexOf(state.reading[name] as Value) + 1;
      }
    },
    show({ error, columns, outcome }) {
      const isUnread = error && !columns && !outcome;
      if (isUnread && !holder.hidden) holder.open = true;
    },
  };
}

function readingMenu({ name, stops }: ReadingOption, state: State): HTMLSelectElement {
  const options = ["automatic", ...stops].map((stop) => new Option(String(stop)));
  const menu = create("select", { id: `reading-${name}` }, ...options);
  menu.onchange = () => state.setReading(name, stops[menu.selectedIndex - 1] ?? null);
  return menu;
}

function takeFiles(open: (file?: File) => void): void {
  const input = find("file", HTMLInputElement);
  input.onchange = () => {
    open(input.files?.[0]);
    input.value = ""; // Or choosing the same file again, after editing it, would do nothing.
  };
  const highlight = (isOver: boolean) => (event: DragEvent) => {
    event.preventDefault();
    document.body.classList.toggle("dropping", isOver);
  };
  addEventListener("dragover", highlight(true));
  addEventListener("dragleave", highlight(false));
  addEventListener("drop", highlight(false));
  addEventListener("drop", ({ dataTransfer }) => open(dataTransfer?.files[0]));
}
