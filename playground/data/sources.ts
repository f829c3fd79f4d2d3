/** What there is to learn from. Each source is a file, so the worker and the copied code read all of them alike. */
import baskets from "../../samples/baskets.csv?raw";
import iris from "../../samples/iris.csv?raw";
import links from "../../samples/links.txt?raw";
import loans from "../../samples/loans.csv?raw";
import picnic from "../../samples/picnic.csv?raw";
import rents from "../../samples/rents.csv?raw";
import wine from "../../samples/wine.csv?raw";
import type { Input, Origin } from "../algorithms.js";
import type { ColumnChoices } from "../protocol.js";
import { type BoardPoint, boardFile } from "./board.js";
import { holdFile } from "./own-file.js";
import { generateShapes } from "./shapes.js";

export interface Source {
  readonly id: string;
  readonly title: string;
  readonly group: "Shapes" | "Samples" | "Your own";
  /** Absent for the user's file, which may be anything. */
  readonly input?: Input;
  readonly file: File;
  /** Differs from one file to the next. */
  readonly edition: number;
  /** Present if it can be drawn on. */
  readonly points?: readonly BoardPoint[];
  /** The points are not those that it came with. */
  readonly isDrawn?: boolean;
  readonly choices?: Partial<ColumnChoices>;
}

export const OWN_FILE = "file";
let editions = 0;

export function originOf({ id, points }: Source): Origin {
  return points ? "board" : id === OWN_FILE ? "file" : "sample";
}

export function builtInSources(): Source[] {
  return [
    ...generateShapes().map(([id, points]) => board(id, id[0].toUpperCase() + id.slice(1), "Shapes", points)),
    sample("iris.csv", "Iris flowers", iris, "table", { x: "petal_length", y: "petal_width" }),
    sample("wine.csv", "Wines", wine, "table", { x: "alcohol", y: "flavanoids" }),
    sample("loans.csv", "Loans (with missing values)", loans, "table", { x: "income", y: "amount" }),
    sample("rents.csv", "Rents (regression)", rents, "table", { x: "area", y: "built" }),
    sample("picnic.csv", "Picnics (16 rows)", picnic, "table", { x: "degrees", y: "sky" }),
    sample("baskets.csv", "Shopping baskets", baskets, "baskets"),
    sample("links.txt", "Links of a small site", links, "graph"),
    board("drawing", "Draw points", "Your own", []),
  ];
}

export function ownFile(file: File): Source {
  const held = holdFile(file);
  return {
    id: OWN_FILE,
    title: file.name,
    group: "Your own",
    edition: ++editions,
    get file() {
      return held();
    },
  };
}

export function withPoints(source: Source, points: readonly BoardPoint[]): Source {
  return { ...source, points, isDrawn: true, edition: ++editions, file: boardFile(source.file.name, points) };
}

function board(id: string, title: string, group: Source["group"], points: readonly BoardPoint[]): Source {
  return { id, title, group, input: "table", points, edition: ++editions, file: boardFile(`${id}.csv`, points) };
}

function sample(id: string, title: string, text: string, input: Input, choices?: Source["choices"]): Source {
  return { id, title, group: "Samples", input, choices, edition: ++editions, file: new File([text], id) };
}
