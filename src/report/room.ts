/** Every table and chart takes its room here, so none can leave anything out without saying so. */
import { type Part, partsText } from "../data/part.js";
import { type Child, htmlMaker } from "./dom.js";

export interface Page {
  /** A browser's or linkedom's. */
  readonly document: Document;
  /** In pixels. */
  readonly width: number;
  /** A live page runs scripts, so it can offer the rest. */
  readonly isLive?: boolean;
  /** For a figure that is drawn anew at each step: the room that it was last given, and how to ask for another. */
  readonly kept?: { readonly scale: number; ask(scale: number): void };
}

export interface Canvas extends Page {
  readonly room: Room;
}

/** Each request for more multiplies the room, so that a million rows never arrive by one click. */
const GROWTH = 10;

export class Room {
  readonly scale: number;
  readonly parts: Part[] = [];
  /** Whether a larger room would show more. */
  hasMore = false;

  constructor(scale = 1) {
    this.scale = scale;
  }

  /** How many of the `held` items to show, where `most` fit. They may themselves be only some of `all`. */
  take(held: number, most: number, { all = held, ...words }: Pick<Part, "noun" | "picked"> & { all?: number }): number {
    const shown = Math.min(held, most * this.scale);
    this.record({ ...words, shown, all }, held);
    return shown;
  }

  record(part: Part, held = part.shown): void {
    this.parts.push(part);
    this.hasMore ||= part.shown < held;
  }
}

/** What `draw` makes, over a caption that says what it left out. */
export function figureElement(page: Page, draw: (canvas: Canvas) => readonly Child[]): Element {
  const html = htmlMaker(page.document);
  const figure = html("figure", { tabindex: -1 });
  function fill(room: Room): void {
    figure.replaceChildren(...draw({ ...page, room }).filter((child) => child !== undefined));
    const shown = partsText(...room.parts);
    const button = page.isLive && room.hasMore ? html("button", { type: "button" }, "Show more") : undefined;
    button?.addEventListener("click", () => {
      if (page.kept) return page.kept.ask(room.scale * GROWTH);
      fill(new Room(room.scale * GROWTH));
      (figure as HTMLElement).focus({ preventScroll: true });
    });
    if (shown) figure.append(html("figcaption", {}, `Showing ${shown}. `, button));
  }
  fill(new Room(page.kept?.scale));
  return figure;
}
