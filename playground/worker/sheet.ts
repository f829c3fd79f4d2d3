/** The two plotted columns: where rows lie on them, and which rows lie at given places. */
import { type Column, isCoded } from "../../src/data/column.js";
import { compareLabels } from "../../src/data/labels.js";
import { Random } from "../../src/data/random.js";
import { indices } from "../../src/data/vector.js";
import { type Label, Table } from "../../src/index.js";
import type { Position } from "../../src/report/charts/ellipse.js";
import type { Plane, PlaneAxis } from "../../src/report/charts/plane.js";
import { BOARD, MOST_POINTS, PENS } from "../data/board.js";
import type { Posed } from "./problem.js";

const PADDING = 0.07;
/** Rows of one category are spread over this much of its band, or they would hide each other. */
const JITTER = 0.5;
/** A browser is slow to draw more. */
const MOST_OFFERED = 50_000;
export const GRID = { cols: 200, rows: 150 };

export function emptyBoard(): Plane {
  return { x: { label: "x", domain: BOARD.x }, y: { label: "y", domain: BOARD.y }, points: [], groups: [] };
}

export class Sheet {
  readonly x: PlaneAxis;
  readonly y: PlaneAxis;
  /** The rows on show, and their features. */
  readonly rows: readonly number[];
  readonly features: Table;
  /** The target's value in each row on show. */
  readonly labels?: readonly (Label | null)[];
  /** The same for every row, on show or not. */
  readonly allLabels?: readonly (Label | null)[];
  /** Empty unless the target holds classes. */
  readonly classes: readonly Label[];
  /** The target goes up the side, so the model is a curve. */
  readonly isSideView: boolean;
  readonly #columns: readonly Column[];
  readonly #places: readonly Float64Array[];
  readonly #shades?: string;
  readonly #counts: Plane["rows"];

  /** `scale` multiplies the number of rows on show. */
  constructor({ table, X, onBoard, columns: { x, y, target, task } }: Posed, ofCounts: boolean, scale = 1) {
    this.isSideView = task === "regression" && y === target;
    const random = Random.seeded(0, "playground");
    this.#columns = [table.stored(x), table.stored(y)];
    this.#places = this.#columns.map((column) => placesOf(column, random));
    [this.x, this.y] = this.#columns.map((column) => axisOf(column, onBoard, ofCounts));
    const drawable = indices(table.rows).filter((row) => this.placeOf(row).every(Number.isFinite));
    this.#counts = { all: table.rows, placed: drawable.length, offered: Math.min(drawable.length, MOST_OFFERED) };
    const count = Math.min(MOST_POINTS * scale, MOST_OFFERED);
    const sample = [...random.shuffle(drawable, count).subarray(0, count).sort()];

    const hasClasses = target !== null && (task ? task === "classification" : isCoded(table.stored(target)));
    const all = target !== null && (task || hasClasses) ? [...table.column(target)] : undefined;
    const found = [...new Set(hasClasses ? all : [])].filter((label) => label !== null).sort(compareLabels);
    this.rows = all && hasClasses ? rarestLast(sample, all) : sample;
    this.features = X.take(this.rows);
    this.allLabels = all;
    this.labels = all && this.rows.map((row) => all[row]);
    // A pen keeps its colour whichever others have been used.
    this.classes = onBoard && hasClasses ? PENS.slice(0, PENS.findLastIndex((pen) => found.includes(pen)) + 1) : found;
    this.#shades = task === "regression" && !this.isSideView ? (target ?? undefined) : undefined;
  }

  placeOf(row: number): Position {
    return [this.#places[0][row], this.#places[1][row]];
  }

  /** Labels as the values that colour the plane. */
  valuesOf(labels: ArrayLike<Label | null>): Float64Array {
    const codes = new Map<Label | null, number>(this.classes.map((label, at) => [label, at]));
    return Float64Array.from(labels, (label) =>
      this.#shades === undefined ? (codes.get(label) ?? -1) : Number(label),
    );
  }

  /** The rows alone, coloured by their target. */
  plane(): Plane {
    const values = this.labels && !this.isSideView ? this.valuesOf(this.labels) : undefined;
    const points = this.rows.map((row, at) => ({ at: this.placeOf(row), value: values?.[at] ?? 0 }));
    const groups = this.isSideView ? ["rows"] : this.classes.map(String);
    return { x: this.x, y: this.y, points, rows: this.#counts, groups, shades: this.#shades };
  }

  /** A row for each place, with the plotted columns only. */
  rowsAt(places: readonly Position[]): Table {
    const columns = this.#columns.map((column, axis): Column => {
      if (!isCoded(column)) return { ...column, values: Float64Array.from(places, (place) => place[axis]) };
      const codeAt = (place: Position) => Math.min(Math.max(Math.round(place[axis]), 0), column.levels.length - 1);
      return { ...column, codes: Int32Array.from(places, codeAt) };
    });
    return new Table(this.isSideView || columns[0].name === columns[1].name ? [columns[0]] : columns);
  }

  /** The middle of each cell of the grid, from the bottom left. A side view has one row of cells. */
  grid(): Table {
    const xs = along(this.x, GRID.cols);
    return this.rowsAt(along(this.y, this.isSideView ? 1 : GRID.rows).flatMap((y) => xs.map((x): Position => [x, y])));
  }
}

/** The middles of so many equal parts of an axis. */
export function along({ domain: [low, high] }: PlaneAxis, cells: number): number[] {
  return Array.from({ length: cells }, (_, cell) => low + ((cell + 0.5) / cells) * (high - low));
}

/** Later points are drawn on top, so a rare class is not buried. */
function rarestLast(rows: readonly number[], labels: readonly (Label | null)[]): number[] {
  const sizes = new Map<Label | null, number>();
  for (const label of labels) sizes.set(label, (sizes.get(label) ?? 0) + 1);
  const sizeAt = (row: number) => sizes.get(labels[row]) ?? 0;
  return rows.toSorted((a, b) => sizeAt(b) - sizeAt(a));
}

function placesOf(column: Column, random: Random): Float64Array {
  if (!isCoded(column)) return column.values;
  return Float64Array.from(column.codes, (code) => (code < 0 ? Number.NaN : code + JITTER * (random.uniform() - 0.5)));
}

function axisOf(column: Column, onBoard: boolean, ofCounts: boolean): PlaneAxis {
  const label = column.name;
  if (isCoded(column)) return { label, domain: [-0.5, column.levels.length - 0.5], levels: column.levels.map(String) };
  if (onBoard) return { label, domain: label === "x" ? BOARD.x : BOARD.y };
  const known = column.values.filter(Number.isFinite).sort();
  const [low, high] = [known[0], known[known.length - 1]];
  const padding = (high - low || Math.abs(high) || 1) * PADDING;
  // A learner of counts has no answer below zero. Rows at zero then lie on the frame.
  const start = ofCounts && low >= 0 ? Math.max(low - padding, 0) : low - padding;
  return { label, domain: [start, high + padding], dates: column.type === "date" };
}
