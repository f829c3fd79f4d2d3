import type { Position } from "../../src/report/charts/ellipse.js";
import type { Algorithm } from "../algorithms.js";
import type { Value, Values } from "../controls.js";
import type { BoardPoint } from "../data/board.js";
import { fieldsFor, READING } from "../data/fields.js";
import { builtInSources, originOf, ownFile, type Source, withPoints } from "../data/sources.js";
import type { Choices, Options, Request } from "../protocol.js";
import { type Scene, suits } from "./scene.js";

/** Whether a change is one for Back to undo, or only carries on the one before. */
export type Change = "new" | "continued";

type DataPart = Pick<Scene, "source" | "reading" | "choices">;

/** The scene, and the ways to change it. Each change calls `onChange`. */
export class State {
  readonly algorithms: readonly Algorithm[];
  readonly #onChange: (change: Change) => void;
  /** Each source as it was last left, the latest last. */
  readonly #left = new Map<string, DataPart>();
  readonly #sources = new Map(builtInSources().map((source) => [source.id, source]));
  readonly #values = new Map<string, Values>();
  #scene: Scene;
  #revision = 0;
  /** The option that was moved last, if nothing has changed since. */
  #sliding?: string;

  constructor(algorithms: readonly Algorithm[], scene: Scene, onChange: (change: Change) => void) {
    this.algorithms = algorithms;
    this.#scene = scene;
    this.#onChange = onChange;
  }

  get scene(): Scene {
    return this.#scene;
  }

  get algorithm(): Algorithm {
    return this.#scene.algorithm;
  }

  get source(): Source {
    return this.#scene.source;
  }

  /** Those that the algorithm can read. */
  get sources(): Source[] {
    return [...this.#sources.values()].filter((source) => suits(source, this.algorithm));
  }

  /** The options that are set for the user's file, and that the algorithm's reader takes. */
  get reading(): Options {
    const fields = fieldsFor(READING, [this.algorithm.input]);
    const isTaken = ([option, value]: [string, unknown]) =>
      fields.some(
        ({ name, takes }) => name === option && (option !== "form" || (takes as Value[]).includes(value as Value)),
      );
    return Object.fromEntries(Object.entries(this.#scene.reading).filter(isTaken));
  }

  get request(): Request {
    const { algorithm, source, values, choices, step, probe, scale } = this.#scene;
    const data = {
      file: source.file,
      edition: source.edition,
      origin: originOf(source),
      reading: this.reading,
      choices,
    };
    return { step, probe, scale, revision: this.#revision, setup: { algorithm: algorithm.name, values, ...data } };
  }

  /** Shows a scene from the history or from an address. */
  restore(scene: Scene): void {
    this.#revise(scene, "continued");
  }

  chooseAlgorithm(name: string): void {
    const algorithm = this.algorithms.find((other) => other.name === name) ?? this.algorithm;
    const candidates = [
      this.source,
      ...[...this.#left.values()].map(({ source }) => source).reverse(),
      ...this.#sources.values(),
    ];
    const source = candidates.find((candidate) => suits(candidate, algorithm)) ?? this.source;
    const data = source === this.source ? {} : this.#opened(source);
    this.#revise({ algorithm, values: this.#values.get(name) ?? {}, ...data });
  }

  chooseSource(id: string): void {
    this.#revise(this.#opened(this.#sources.get(id) ?? this.source));
  }

  /** The same file again, perhaps edited, keeps what was chosen for it. */
  openFile(file: File): void {
    const source = ownFile(file);
    if (this.#sources.get(source.id)?.title !== source.title) this.#left.delete(source.id);
    this.#revise(this.#opened(source));
  }

  /** Undefined leaves an option to the library again. */
  setReading(changes: Options): void {
    this.#revise({ reading: changed(this.#scene.reading, changes) });
  }

  wish(changes: Options): void {
    // A threshold follows either costs or a score, and folds either groups or time.
    const rivals = Object.keys(changes).flatMap((name) => RIVALS[name] ?? []);
    const before = "task" in changes ? foldsOf(this.#scene.choices) : this.#scene.choices.wishes;
    const wishes = changed(
      { ...before },
      { ...Object.fromEntries(rivals.map((name) => [name, undefined])), ...changes },
    );
    this.choose({ wishes });
  }

  setValue(name: string, value: Value): void {
    this.#revise({ values: { ...this.#scene.values, [name]: value } }, this.#sliding === name ? "continued" : "new");
    this.#sliding = name;
  }

  choose(changes: Choices): void {
    const keepsPlane = !("x" in changes || "target" in changes);
    this.#revise({
      choices: { ...this.#scene.choices, ...changes },
      probe: keepsPlane ? this.#scene.probe : undefined,
    });
  }

  /** What was wished for one target need not suit another. */
  chooseTarget(target: string): void {
    const { ignore, keep } = this.#scene.choices;
    const wishes = Object.entries(foldsOf(this.#scene.choices)).filter(([, column]) => column !== target);
    const uses = { ignore: without(ignore, [target]), keep: without(keep, [target]) };
    this.choose({ target, usesTarget: undefined, ...uses, wishes: Object.fromEntries(wishes) });
  }

  /** Undoes the opposite choice if there was one, which leaves the column to the library again. */
  useColumns(names: readonly string[], isUsed: boolean): void {
    const [into, from] = isUsed ? (["keep", "ignore"] as const) : (["ignore", "keep"] as const);
    const { [into]: listed = [], [from]: opposed = [] } = this.#scene.choices;
    this.choose({ [from]: without(opposed, names), [into]: [...new Set([...listed, ...without(names, opposed)])] });
  }

  setPoints(points: readonly BoardPoint[], change: Change): void {
    this.#revise({ source: withPoints(this.source, points) }, change);
  }

  /** Makes the same request again. */
  retry(): void {
    this.restore(this.#scene);
  }

  look(place: { step: number } | { probe: Position } | { scale: number }): void {
    this.#scene = { ...this.#scene, ...place };
    this.#onChange("continued");
  }

  #opened(source: Source): Partial<Scene> {
    const left = source.group === "Your own" ? this.#left.get(source.id) : undefined;
    const { reading = {}, choices = source.choices ?? {} } = left ?? {};
    return { source, reading, choices, probe: undefined, scale: undefined };
  }

  /** A new run is first shown at its end. */
  #revise(changes: Partial<Scene>, change: Change = "new"): void {
    this.#scene = { ...this.#scene, step: undefined, ...changes };
    const { algorithm, values, source, reading, choices } = this.#scene;
    this.#values.set(algorithm.name, values);
    this.#left.delete(source.id);
    this.#left.set(source.id, { source, reading, choices });
    // A shape or a sample is as it came when it is next chosen, but what is the user's own is kept.
    if (source.group === "Your own") this.#sources.set(source.id, source);
    this.#sliding = undefined;
    this.#revision++;
    this.#onChange(change);
  }
}

const RIVALS: Record<string, string[]> = {
  group: ["time"],
  time: ["group"],
  thresholdFor: ["falsePositiveCost", "falseNegativeCost"],
  falsePositiveCost: ["thresholdFor"],
  falseNegativeCost: ["thresholdFor"],
};

function changed(options: Options, changes: Options): Options {
  return Object.fromEntries(Object.entries({ ...options, ...changes }).filter(([, value]) => value !== undefined));
}

/** The wishes that hold whatever is predicted. */
function foldsOf({ wishes: { group, time, scale } = {} }: Choices): Options {
  return changed({}, { group, time, scale });
}

function without(names: readonly string[] = [], others: readonly string[]): string[] {
  const unwanted = new Set(others);
  return names.filter((name) => !unwanted.has(name));
}
