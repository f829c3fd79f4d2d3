import type { Progress } from "../protocol.js";
import { find } from "./dom.js";

/** Says that the page is working, and on what. The style sheet shows it only once the wait can be felt. */
export class Status {
  readonly #main = find("main", HTMLElement);
  readonly #results = find("results", HTMLElement);
  readonly #text = find("status", HTMLElement);
  readonly #bar = find("progress", HTMLProgressElement);
  #subject = "";

  constructor(onStop: () => void) {
    find("stop", HTMLButtonElement).onclick = onStop;
  }

  /** `isStale` if results of other settings stay on show meanwhile. */
  begin(stage: string, subject: string, isStale: boolean): void {
    this.#subject = `${subject}…${isStale ? " The faded results are from before your change." : ""}`;
    // Or the page would jump as its results go and come.
    this.#results.style.minHeight = `${this.#results.offsetHeight}px`;
    this.#main.ariaBusy = "true";
    this.#main.classList.toggle("stale", isStale);
    this.progress({ stage });
  }

  progress({ stage, share }: Progress): void {
    const text = `${stage}: ${this.#subject}`;
    if (this.#text.textContent !== text) this.#text.textContent = text;
    if (share === undefined) this.#bar.removeAttribute("value");
    else this.#bar.value = share;
  }

  end(): void {
    this.#main.ariaBusy = "false";
    this.#main.classList.remove("stale");
    this.#results.style.minHeight = "";
    this.#text.textContent = "";
  }
}

/** About the page rather than the run, such as a damaged address. */
export function notify(message = ""): void {
  Object.assign(find("notice", HTMLElement), { textContent: message, hidden: message === "" });
}
