/** What the page and its worker say to each other. A request is complete in itself, so any worker can answer it. */
import type { Explanation, MessagePart, Step } from "../src/index.js";
import type { Position } from "../src/report/charts/ellipse.js";
import type { Lattice } from "../src/report/charts/lattice.js";
import type { Network } from "../src/report/charts/network.js";
import type { Plane } from "../src/report/charts/plane.js";
import type { Chart } from "../src/report/document.js";
import type { Algorithm } from "./algorithms.js";
import type { Task, Values } from "./controls.js";

/** A note or an error, with its remedies as data. */
export type Said = readonly MessagePart[];

/** Options as the library takes them. */
export type Options = Readonly<Record<string, unknown>>;

export interface ColumnChoices {
  /** The column to predict, or to leave out if nothing is predicted. */
  readonly target: string | null;
  readonly x: string;
  readonly y: string;
  /** False learns from the two plotted columns alone. */
  readonly allColumns: boolean;
  /** Whether to go through `autoPipeline`. */
  readonly prepare: boolean;
}

/** `wishes` are further options of `poseProblem`, from the remedies that the user took. */
export type Choices = Partial<ColumnChoices> & { readonly wishes?: Options };

export interface Setup {
  readonly algorithm: string;
  /** The options that the user has set. */
  readonly values: Values;
  readonly file: File;
  /** Changes whenever the file does. */
  readonly edition: number;
  /** The file holds points on the drawing board. */
  readonly onBoard: boolean;
  /** The reader's options. */
  readonly reading: Options;
  /** The worker chooses the rest. */
  readonly choices: Choices;
}

export interface Request {
  /** Changes whenever the setup does. */
  readonly revision: number;
  readonly setup: Setup;
  /** The last by default. */
  readonly step?: number;
  /** The place to explain. */
  readonly probe?: Position;
}

export interface Columns extends ColumnChoices {
  readonly names: readonly string[];
  readonly plottable: readonly string[];
  readonly task?: Task;
}

export type Drawing =
  | Chart
  | ({ readonly kind: "plane" } & Plane)
  | ({ readonly kind: "network" } & Network)
  | ({ readonly kind: "lattice" } & Lattice);

export interface Picture {
  readonly title: string;
  readonly drawing: Drawing;
}

export interface View {
  readonly main?: Picture;
  readonly others: readonly Picture[];
  readonly explanation?: Explanation;
}

export interface Answer {
  readonly label: string;
  readonly value: string | number | readonly number[];
}

export interface Outcome {
  readonly outline: readonly { readonly title: string; readonly depth: number }[];
  readonly index: number;
  readonly step: Omit<Step, "snapshot">;
  readonly answers: readonly Answer[];
  /** A program that prints the answers. */
  readonly code: string;
}

/** The first thing that a worker says. */
export interface Greeting {
  readonly algorithms: readonly Algorithm[];
}

/** After an error, it still holds whatever had been worked out. */
export interface Reply {
  readonly notes: readonly Said[];
  readonly columns?: Columns;
  /** The options that the learner picked for this data. */
  readonly suggested?: Values;
  readonly view?: View;
  readonly outcome?: Outcome;
  readonly error?: Said;
}
