/**
 * A scene as the part of an address after "#", which browsers send to no server. Anyone can write one, so reading takes
 * only what the page's own controls could have set, and names whatever it leaves out.
 */
import * as v from "valibot";
import { quote } from "../../src/data/message.js";
import type { Algorithm } from "../algorithms.js";
import type { Value } from "../controls.js";
import { BOARD, type BoardPoint, MOST_POINTS, PENS } from "../data/board.js";
import { type Field, WISHES } from "../data/fields.js";
import { builtInSources, OWN_FILE, type Source, withPoints } from "../data/sources.js";
import { type Scene, suits } from "./scene.js";

const FIRST_ALGORITHM = "k-means";
const OPTION = "set.";
/** A full board takes under half of this. */
const LONGEST_ADDRESS = 50_000;
const MOST_FAULTS_NAMED = 5;
/** More than any sample has. */
const MOST_COLUMNS = 30;
/** What one press of "Show more" after another gives the main picture. */
const ROOMS = [10, 100, 1000];
const POINT = new RegExp(`([${PENS.join("")}])(-?\\d+(?:\\.\\d+)?)_(-?\\d+(?:\\.\\d+)?)`, "gy");

const word = v.pipe(v.string(), v.maxLength(100));
const flag = v.pipe(
  v.picklist(["true", "false"]),
  v.transform((text) => text === "true"),
);
const number = v.pipe(v.string(), v.nonEmpty(), v.transform(Number), v.finite());
/** The samples' column names hold no commas. */
const listOf = <S extends v.GenericSchema<string[], unknown>>(items: S) =>
  v.pipe(
    v.string(),
    v.transform((text) => text.split(",")),
    items,
  );
const names = listOf(v.pipe(v.array(word), v.maxLength(MOST_COLUMNS)));
const CHOICES = new Map<string, v.GenericSchema<string, unknown>>(
  Object.entries({
    target: word,
    x: word,
    y: word,
    ignore: names,
    keep: names,
    usesTarget: flag,
    allColumns: flag,
    prepare: flag,
    validate: flag,
  }),
);
const STEP = v.pipe(
  number,
  v.safeInteger(),
  v.minValue(1),
  v.transform((step) => step - 1),
);
const PLACE = v.pipe(
  v.string(),
  v.transform((text) => text.split("_")),
  v.strictTuple([number, number]),
);

/** Nothing that comes from the user's file goes in: not its name, its columns or a place among its rows. */
export function writeAddress({ algorithm, source, values, choices, step, probe, scale }: Scene): string {
  const { wishes, ...columns } = choices;
  const ofData = {
    ...columns,
    ...wishes,
    ask: probe?.join("_"),
    room: scale,
    points: source.isDrawn
      ? source.points?.map(({ at, pen }) => pen + at.map((place) => Number(place.toFixed(2))).join("_")).join("")
      : undefined,
  };
  const entries = [
    ["algorithm", algorithm.name],
    ["data", source.id],
    ...Object.entries(values).map(([name, value]) => [OPTION + name, value]),
    ["step", step === undefined ? undefined : step + 1],
    ...(source.id === OWN_FILE ? [] : Object.entries(ofData)),
  ];
  const given = entries.filter(([, value]) => value !== undefined && !(Array.isArray(value) && value.length === 0));
  return `#${new URLSearchParams(given.map((entry) => entry.map(String)))}`;
}

/** Always gives a scene that works. `message` says how it differs from what was asked for. */
export function readAddress(hash: string, algorithms: readonly Algorithm[]): { scene: Scene; message?: string } {
  const faults: string[] = [];
  if (hash.length > LONGEST_ADDRESS) faults.push(`all of it, since it has over ${LONGEST_ADDRESS} characters`);
  const given = new Map(new URLSearchParams(faults.length > 0 ? "" : hash.slice(1)));
  /** Takes a part out of `given`. `read` gives undefined for text that will not do. */
  const take = <T>(key: string, read: (text: string) => T | undefined): T | undefined => {
    const text = given.get(key);
    const value = text === undefined ? undefined : read(text);
    if (text !== undefined && value === undefined) faults.push(`${key} ${quote(text)}`);
    given.delete(key);
    return value;
  };
  const takeAll = (readers: readonly (readonly [string, (text: string) => unknown])[], prefix = "") =>
    Object.fromEntries(
      readers.map(([name, read]) => [name, take(prefix + name, read)]).filter(([, value]) => value !== undefined),
    );

  const named = (wanted: string) => algorithms.find(({ name }) => name === wanted);
  const algorithm = take("algorithm", named) ?? named(FIRST_ALGORITHM) ?? algorithms[0];
  const controls = algorithm.variants.flatMap((variant) => variant.controls);
  const stopsOf = (option: string) => controls.flatMap(({ name, stops }) => (name === option ? stops : []));
  const values = takeAll(
    controls.map(({ name }) => [name, among(stopsOf(name))]),
    OPTION,
  );

  const wantsFile = given.get("data") === OWN_FILE;
  if (wantsFile) for (const key of ["data", "step"]) given.delete(key);
  const sources = builtInSources().filter((source) => suits(source, algorithm));
  const chosen = take("data", (id) => sources.find((source) => source.id === id)) ?? sources[0];
  const source = take("points", (text) => drawnOn(chosen, text)) ?? chosen;
  // The board has no columns to choose.
  const offered = [...CHOICES].filter(([name]) => !source.points || name === "validate");
  const columns = takeAll(offered.map(([name, schema]) => [name, by(schema)]));
  const wishes = takeAll(WISHES.map((field) => [field.name, readerOf(field)]));
  const choices = { ...source.choices, ...columns, wishes };
  const scene = {
    algorithm,
    source,
    values,
    reading: {},
    choices,
    step: take("step", by(STEP)),
    probe: take("ask", by(PLACE)),
    scale: take("room", among(ROOMS)),
  };

  faults.push(...[...given.keys()].map(quote));
  const rest = faults.length > MOST_FAULTS_NAMED ? ` and ${faults.length - MOST_FAULTS_NAMED} more` : "";
  const sentences = [
    wantsFile &&
      "This address was made with a file, and addresses never hold files. Open the file again to use these settings on it.",
    faults.length > 0 &&
      `This address is damaged or out of date. Left out: ${faults.slice(0, MOST_FAULTS_NAMED).join(", ")}${rest}.`,
  ];
  return { scene, message: sentences.filter(Boolean).join(" ") || undefined };
}

const among =
  <T extends Value>(stops: readonly T[]) =>
  (text: string) =>
    stops.find((stop) => String(stop) === text);

function by<T>(schema: v.GenericSchema<string, T>): (text: string) => T | undefined {
  return (text) => {
    const { success, output } = v.safeParse(schema, text);
    return success ? output : undefined;
  };
}

function readerOf({ takes }: Field): (text: string) => unknown {
  return typeof takes === "object" ? among(takes) : by(word);
}

function drawnOn(source: Source, text: string): Source | undefined {
  const found = [...text.matchAll(POINT)];
  const points = found.map(([, pen, x, y]): BoardPoint => ({ pen, at: [Number(x), Number(y)] }));
  // A generated shape's noise may take a point a little way off the board.
  const isNear = ({ at }: BoardPoint) => at.every((place) => Math.abs(place) <= 2 * BOARD.x[1]);
  const isWhole = found.map(([whole]) => whole).join("") === text;
  return source.points && isWhole && points.length <= MOST_POINTS && points.every(isNear)
    ? withPoints(source, points)
    : undefined;
}
