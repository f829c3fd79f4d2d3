import { execFileSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { c45, id3, toTable } from "orebody";
import { readTable } from "orebody/node";
import { classification, holdOut, publicFile } from "../support/data.js";
import { python, temporaryFolder } from "../support/peers.js";
import { fitting } from "../support/trees.js";
import { within } from "../support/workloads.js";

const JAR = process.env.OREBODY_WEKA ?? "/usr/share/java/weka.jar";

function arffOf(X, y) {
  const table = toTable(X);
  const coded = (values) => [...new Set(values)].filter((value) => value !== null).sort();
  const columns = [...table.names.map((name) => table.column(name)), Array.from(y, String)];
  const levels = columns.map((values) => (Array.isArray(values) ? coded(values) : undefined));
  const header = levels.map(
    (known, at) => `@attribute a${at} ${known ? `{${known.map((_, code) => code)}}` : "numeric"}`,
  );
  const cell = (value, at) => (value === null || Number.isNaN(value) ? "?" : (levels[at]?.indexOf(value) ?? value));
  const rows = Array.from(y, (_, row) => columns.map((values, at) => cell(values[row], at)).join());
  return ["@relation bench", ...header, "@data", ...rows].join("\n");
}

const weka = {
  name: "Weka J48",
  measure({ X, y }) {
    if (!existsSync(JAR)) return { missing: "install Debian's weka package, or set OREBODY_WEKA to its jar" };
    const file = join(temporaryFolder(), "data.arff");
    writeFileSync(file, arffOf(X, y));
    const source = fileURLToPath(new URL("../peers/TimeJ48.java", import.meta.url));
    return JSON.parse(execFileSync("java", ["-cp", JAR, source, file], { stdio: ["ignore", "pipe", "ignore"] }));
  },
};

// J48 treats values within 1e-5 as equal, so the generated ones are rounded to keep the trees the same.
function rounded(shape) {
  const { X, y } = classification(shape);
  return { X: { ...X, data: X.data.map((value) => Math.round(value * 1e4) / 1e4) }, y };
}

function real(name, file, target) {
  const { path, missing } = publicFile(`tables/${file}`);
  const data = async () => {
    const table = await readTable(path);
    return { X: table.drop(target), y: table.column(target) };
  };
  return { name, input: file, data, missing };
}

const againstWeka = [
  {
    name: "fit",
    input: "30,000 x 20, 3 classes, pruned",
    target: 8,
    data: (size) => rounded(size.of({ rows: 30_000, cols: 20, classes: 3 })),
  },
  { name: "small", input: "150 x 4", data: () => rounded({ rows: 150, cols: 4, classes: 3 }) },
  real("adult", "adult.data", "15"),
  real("letter", "letter-recognition.data", "1"),
].map((workload) => ({
  ...workload,
  name: `c45/${workload.name}`,
  ours: ({ X, y }) => ({ run: () => c45().fit(X, y), answer: ({ nLeaves, nNodes }) => [nLeaves, nNodes] }),
  peer: weka,
  agree: within(0),
}));

// On numbers, ID3 is a full tree grown by entropy.
const againstEntropyTree = {
  ...fitting({
    name: "c45/id3",
    input: "30,000 x 20, 3 classes, fully grown",
    factory: id3,
    peerOptions: { criterion: "entropy" },
    data: (size) => holdOut(classification(size.of({ rows: 30_000, cols: 20, classes: 3 }, 10_000)), 10_000),
  }),
  peer: python("scikit-learn", "cart_peer.fit"),
};

export default [...againstWeka, againstEntropyTree];
