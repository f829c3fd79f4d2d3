/** Opening the user's file, and saying how to read it. */
import { READING } from "../data/fields.js";
import { OWN_FILE } from "../data/sources.js";
import { find } from "./dom.js";
import { FieldList } from "./field-list.js";
import type { Panel } from "./panel.js";
import type { State } from "./state.js";

export function filePanel(state: State): Panel {
  const holder = find("layout", HTMLDetailsElement);
  const fields = new FieldList(find("reading", HTMLElement), READING, (changes) => state.setReading(changes));
  /** The file whose error unfolded the controls. The next has no need of them. */
  let openedFor: string | undefined;
  takeFiles((file) => file && state.openFile(file));

  return {
    follow() {
      holder.hidden = state.source.id !== OWN_FILE;
      if (openedFor !== undefined && openedFor !== state.source.title) [holder.open, openedFor] = [false, undefined];
      fields.show([state.algorithm.input], state.reading);
    },
    show({ error, columns, outcome }) {
      const isUnread = error && !columns && !outcome;
      if (isUnread && !holder.hidden && !holder.open) [holder.open, openedFor] = [true, state.source.title];
    },
  };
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
