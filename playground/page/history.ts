/** Keeps the address and the Back button in step with the scene. */
import { writeAddress } from "./address.js";
import type { Scene } from "./scene.js";

/** Browsers refuse more than 100 or 200 changes of address in ten seconds, and a playing run makes more. */
const ALLOWANCE = { writes: 50, ms: 10_000, pause: 300 };

export class SceneHistory {
  /** The scene of each entry made since the page loaded. Unlike an address, it may hold the user's file. */
  readonly #scenes = new Map<number, Scene>();
  #entry = 0;
  #written: number[] = [];
  #timer?: number;

  /** `onMove` gets no scene if only the address is known. */
  constructor(onMove: (scene?: Scene) => void) {
    addEventListener("popstate", ({ state }) => {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      const scene = this.#scenes.get(state);
      this.#entry = scene ? state : 0;
      onMove(scene);
    });
  }

  /** Back will return to the scene before. */
  add(scene: Scene): void {
    if (this.#timer !== undefined) this.#write("replaceState");
    this.#entry = 0;
    this.#remember(scene);
    this.#write("pushState");
  }

  amend(scene: Scene): void {
    this.#remember(scene);
    this.#written = this.#written.filter((time) => time > performance.now() - ALLOWANCE.ms);
    if (this.#written.length < ALLOWANCE.writes) this.#write("replaceState");
    else this.#timer ??= window.setTimeout(() => this.#write("replaceState"), ALLOWANCE.pause);
  }

  #remember(scene: Scene): void {
    // Entries outlive a reload, so a counter would give a new one an old one's key.
    this.#entry ||= 1 + Math.random();
    this.#scenes.set(this.#entry, scene);
  }

  #write(method: "pushState" | "replaceState"): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#written.push(performance.now());
    const scene = this.#scenes.get(this.#entry);
    if (scene) history[method](this.#entry, "", writeAddress(scene));
  }
}
