import type { Position } from "../../src/report/charts/ellipse.js";
import { type Algorithm, algorithmOf, type Input } from "../algorithms.js";
import { initialValues, type Value, type Values } from "../controls.js";
import type { BoardPoint } from "../data/board.js";
import { inputTaking } from "../data/reading.js";
import { builtInSources, OWN_FILE, ownFile, type Source, withPoints } from "../data/sources.js";
import type { Choices, Options, Request } from "../protocol.js";

/** Everything that the user has chosen. Each change calls `onChange`. */
export class State {
  readonly #onChange: () => void;
  readonly #sources = builtInSources();
  readonly #lastSource = new Map<Input, Source>();
  readonly #values = new Map<Algorithm, Values>();
  #algorithm = algorithmOf("kMeans");
  #source = this.#sources[0];
  #reading: Options = {};
  #choices: Choices = {};
  #place: Pick<Request, "step" | "probe"> = {};
  #revision = 0;
  #edition = 0;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  get algorithm(): Algorithm {
    return this.#algorithm;
  }

  get source(): Source {
    return this.#source;
  }

  /** Those that the algorithm can read. */
  get sources(): Source[] {
    return this.#sources.filter(({ input = this.#algorithm.input }) => input === this.#algorithm.input);
  }

  get values(): Values {
    return this.#values.get(this.#algorithm) ?? initialValues(this.#algorithm.controls);
  }

  /** The options that are set for the user's file, and that the algorithm's reader takes. */
  get reading(): Options {
    const isTaken = (option: string) => (inputTaking(option) ?? this.#algorithm.input) === this.#algorithm.input;
    const entries = Object.entries(this.#reading).filter(([option, value]) => value !== null && isTaken(option));
    return this.#source.id === OWN_FILE ? Object.fromEntries(entries) : {};
  }

  get request(): Request {
    const { file, points } = this.#source;
    const data = {
      file,
      reading: this.reading,
      edition: this.#edition,
      onBoard: points !== undefined,
      choices: this.#choices,
    };
    return {
      ...this.#place,
      revision: this.#revision,
      setup: { algorithm: this.#algorithm.id, values: this.values, ...data },
    };
  }

  chooseAlgorithm(id: string): void {
    this.#lastSource.set(this.#algorithm.input, this.#source);
    this.#algorithm = algorithmOf(id);
    const last = this.#lastSource.get(this.#algorithm.input);
    if (this.sources.some((source) => source.id === this.#source.id)) this.#revise();
    else this.#open(last ?? this.sources[0]);
  }

  chooseSource(id: string): void {
    this.#open(this.#sources.find((source) => source.id === id) ?? this.#source);
  }

  openFile(file: File): void {
    const source = ownFile(file);
    this.#reading = {};
    this.#lastSource.clear();
    this.#keep(source);
    this.#open(source);
  }

  setReading(name: string, value: unknown): void {
    this.#reading = withOption(this.#reading, name, value);
    this.#revise();
  }

  wish(name: string, value: unknown): void {
    this.chooseColumns({ wishes: withOption(this.#choices.wishes ?? {}, name, value) });
  }

  setValue(name: string, value: Value): void {
    this.#values.set(this.#algorithm, { ...this.values, [name]: value });
    this.#revise();
  }

  chooseColumns(changes: Choices): void {
    // What was wished for one target need not suit another.
    this.#choices = { ...this.#choices, ...("target" in changes && { wishes: undefined }), ...changes };
    this.#place = {};
    this.#revise();
  }

  setPoints(points: readonly BoardPoint[]): void {
    this.#source = withPoints(this.#source, points);
    // A shape is as it was when it is next chosen, but a drawing is kept.
    if (this.#source.group === "Your own") this.#keep(this.#source);
    this.#edition++;
    this.#revise();
  }

  goTo(step: number): void {
    this.#place = { ...this.#place, step };
    this.#onChange();
  }

  askAbout(probe: Position): void {
    this.#place = { ...this.#place, probe };
    this.#onChange();
  }

  #keep(source: Source): void {
    const at = this.#sources.findIndex(({ id }) => id === source.id);
    this.#sources[at < 0 ? this.#sources.length : at] = source;
  }

  #open(source: Source): void {
    this.#source = source;
    this.#choices = source.choices ?? {};
    this.#place = {};
    this.#edition++;
    this.#revise();
  }

  /** A new run is first shown at its end. */
  #revise(): void {
    this.#place = { probe: this.#place.probe };
    this.#revision++;
    this.#onChange();
  }
}

/** A list or a map adds to the one before it. */
function withOption(options: Options, name: string, value: unknown): Options {
  const before = options[name];
  if (typeof before !== "object" || before === null) return { ...options, [name]: value };
  return { ...options, [name]: Array.isArray(before) ? before.concat(value) : { ...before, ...Object(value) } };
}
