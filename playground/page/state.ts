import type { Position } from "../../src/report/charts/ellipse.js";
import type { Algorithm, Input } from "../algorithms.js";
import type { Value, Values } from "../controls.js";
import type { BoardPoint } from "../data/board.js";
import { inputTaking } from "../data/reading.js";
import { builtInSources, OWN_FILE, ownFile, type Source, withPoints } from "../data/sources.js";
import type { Choices, Options, Request } from "../protocol.js";

const FIRST_ALGORITHM = "k-means";

/** Everything that the user has chosen. Each change calls `onChange`. */
export class State {
  readonly #onChange: () => void;
  readonly #sources = builtInSources();
  readonly #lastSource = new Map<Input, Source>();
  readonly #values = new Map<string, Values>();
  #algorithms: readonly Algorithm[] = [];
  #name = FIRST_ALGORITHM;
  #source = this.#sources[0];
  #reading: Options = {};
  #choices: Choices = {};
  #place: Pick<Request, "step" | "probe"> = {};
  #revision = 0;
  #edition = 0;

  constructor(onChange: () => void) {
    this.#onChange = onChange;
  }

  /** Empty until the worker has started. */
  get algorithms(): readonly Algorithm[] {
    return this.#algorithms;
  }

  get algorithm(): Algorithm | undefined {
    return this.#algorithms.find(({ name }) => name === this.#name);
  }

  get input(): Input {
    return this.algorithm?.input ?? "table";
  }

  get source(): Source {
    return this.#source;
  }

  /** Those that the algorithm can read. */
  get sources(): Source[] {
    return this.#sources.filter(({ input = this.input }) => input === this.input);
  }

  get values(): Values {
    return this.#values.get(this.#name) ?? {};
  }

  /** The options that are set for the user's file, and that the algorithm's reader takes. */
  get reading(): Options {
    const isTaken = (option: string) => (inputTaking(option) ?? this.input) === this.input;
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
      setup: { algorithm: this.#name, values: this.values, ...data },
    };
  }

  /** Each new worker sends the same list, and taking it again would rebuild a slider that is being dragged. */
  offer(algorithms: readonly Algorithm[]): void {
    if (this.#algorithms.length === 0) this.#algorithms = algorithms;
  }

  chooseAlgorithm(name: string): void {
    this.#lastSource.set(this.input, this.#source);
    this.#name = name;
    const last = this.#lastSource.get(this.input);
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
    this.#values.set(this.#name, { ...this.values, [name]: value });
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
