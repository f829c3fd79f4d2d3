/** The equivalent code, and the file that it reads. */
import { create, find } from "./dom.js";
import type { Panel } from "./panel.js";
import type { State } from "./state.js";

export function codePanel(state: State): Panel {
  const [code, status] = ["code", "copied"].map((id) => find(id, HTMLElement));
  const buttons = ["copy", "download"].map((id) => find(id, HTMLButtonElement));
  const [copy, download] = buttons;
  let revision = 0;

  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(code.textContent);
      status.textContent = "Copied.";
    } catch {
      // Browsers keep the clipboard from pages that are served over plain HTTP.
      getSelection()?.selectAllChildren(code);
      status.textContent = "Selected: copy it with your keyboard.";
    }
  };
  download.onclick = () => {
    const { file } = state.source;
    // With any other type, a browser may add the extension that it thinks fits.
    const href = URL.createObjectURL(new Blob([file], { type: "application/octet-stream" }));
    create("a", { href, download: file.name }).click();
    URL.revokeObjectURL(href);
  };

  return {
    follow() {
      // The file is the newest, so the code must be too before either is taken.
      for (const button of buttons) button.disabled = state.request.revision !== revision;
    },
    show({ outcome }, isNewest) {
      if (isNewest) revision = state.request.revision;
      for (const button of buttons) button.disabled = state.request.revision !== revision;
      find("code-card", HTMLElement).hidden = !outcome;
      if (code.textContent === outcome?.code) return;
      code.textContent = outcome?.code ?? "";
      status.textContent = "";
    },
  };
}
