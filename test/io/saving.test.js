import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  chownSync,
  createReadStream,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import {
  apriori,
  associationRules,
  cart,
  graph,
  LimitError,
  loadModel,
  Model,
  ModelFileError,
  modelToBytes,
  pageRank,
} from "orebody";
import { readModel, replaceFile, writeModel } from "orebody/node";
import { describe, expect, test } from "vitest";
import { scratchFiles } from "../cli/support.js";
import { CASES, dataFor } from "../contract/harness.js";

const file = scratchFiles();
const tree = cart().fit([[0], [1], [2]], ["a", "b", "a"]);
const program = (code) => ["--input-type=module", "-e", `import { replaceFile } from "orebody/node"; ${code}`];

function headerOf(bytes) {
  const length = Number(Buffer.from(bytes).readBigUInt64LE());
  return { start: 8 + length, ...JSON.parse(Buffer.from(bytes).toString("utf8", 8, 8 + length)) };
}

describe("the binary form", () => {
  test.each(CASES)("holds all of $name", (subject) => {
    const { X, y } = dataFor(subject, { rows: 45 });
    const model = subject.learner.fit(X, y);
    expect(loadModel(modelToBytes(model)).toJSON()).toEqual(model.toJSON());
  });

  test("holds rules, and lists of any length", async () => {
    const rules = associationRules(apriori([["a", "b"], ["a", "b"], ["c"]], { minSupport: 0.5 }));
    const ranking = pageRank(graph(Array.from({ length: 25_000 }, (_, at) => [`é${at}`, `é${(at * at) % 977}`])));
    for (const saved of [rules, ranking]) {
      await writeModel(file("any.safetensors"), saved);
      expect(JSON.stringify(await readModel(file("any.safetensors")))).toBe(JSON.stringify(saved));
    }
  });

  test("is laid out as safetensors: aligned arrays that fill the file", () => {
    const bytes = modelToBytes(tree);
    const { start, __metadata__, ...tensors } = headerOf(bytes);
    expect(__metadata__).toMatchObject({ format: "orebody", kind: "cart" });
    let place = 0;
    for (const { dtype, shape, data_offsets } of Object.values(tensors)) {
      const width = Number(dtype.slice(1)) / 8;
      expect([data_offsets, (start + place) % width]).toEqual([[place, place + shape[0] * width], 0]);
      place = data_offsets[1];
    }
    expect(start + place).toBe(bytes.length);
  });

  test("opens from a path of any name, a stream, gzip or an ArrayBuffer, as JSON's bytes do", async () => {
    await writeModel(file("tree.safetensors"), tree);
    const bytes = readFileSync(file("tree.safetensors"));
    writeFileSync(file("tree.json"), bytes);
    writeFileSync(file("tree.gz"), gzipSync(bytes));
    const sources = [
      file("tree.json"),
      file("tree.gz"),
      createReadStream(file("tree.json"), { highWaterMark: 3 }),
      bytes,
    ];
    const models = await Promise.all(sources.map((source) => readModel(source)));
    models.push(loadModel(modelToBytes(tree).buffer), loadModel(Buffer.from(JSON.stringify(tree))));
    for (const model of models) expect(model.predict([[1], [2]])).toEqual(["b", "a"]);
  });

  test("is refused when cut short, or when a change to any byte matters", () => {
    const bytes = modelToBytes(tree);
    const place = fc.nat(bytes.length - 1);
    const cut = fc.property(place, (end) => void expect(() => loadModel(bytes.slice(0, end))).toThrow(ModelFileError));
    const changed = fc.property(place, fc.integer({ min: 1, max: 255 }), (at, flip) => {
      try {
        return loadModel(bytes.with(at, bytes[at] ^ flip)).toJSON().checksum === tree.toJSON().checksum;
      } catch (error) {
        return error instanceof ModelFileError;
      }
    });
    for (const property of [cut, changed]) fc.assert(property, { seed: 1, numRuns: 500 });
  });

  test("is validated as JSON is, whatever its checksum says", () => {
    const looping = { ...tree.state.tree, firstChild: tree.state.tree.firstChild.map(() => 0) };
    const forged = modelToBytes({ kind: tree.kind, state: { ...tree.state, tree: looping } });
    expect(() => loadModel(forged)).toThrow(/cart model is not valid/);
  });

  test("is named at once for a model that JSON could not give back", async () => {
    const huge = Object.assign(new Model({ cells: new Float64Array(50e6) }), { kind: "huge" });
    expect(() => JSON.stringify(huge)).toThrow(LimitError);
    await expect(writeModel(file("huge.json"), huge)).rejects.toThrow(/533 MB.*\.safetensors/);
  });
});

describe("a replaced file", () => {
  const isRoot = process.getuid?.() === 0;
  const alone = (name) => {
    mkdirSync(file(name));
    return file(`${name}/out.csv`, ["old"]);
  };

  test("is not a read-only one", async () => {
    const path = alone("read-only");
    chmodSync(path, 0o444);
    await expect(replaceFile(path, "new")).rejects.toThrow(/read-only/);
    expect(readFileSync(path, "utf8")).toBe("old\n");
  });

  test.runIf(isRoot).each([
    ["the superuser", ""],
    ["another user", "process.setgid(4322); process.setuid(4322);"],
  ])("keeps its owner when %s writes it", (name, become) => {
    const path = alone(name);
    for (const opened of [file(""), dirname(path), path]) chmodSync(opened, 0o777);
    chownSync(path, 4321, 4321);
    const { stderr } = spawnSync(
      process.execPath,
      program(`${become} await replaceFile(${JSON.stringify(path)}, "new");`),
    );
    const { uid, gid } = statSync(path);
    expect([String(stderr), readFileSync(path, "utf8"), uid, gid]).toEqual(["", "new", 4321, 4321]);
    expect(readdirSync(dirname(path))).toEqual(["out.csv"]);
  });

  test("may have the longest name, or be a link to a file yet to be made", async () => {
    symlinkSync(file("x".repeat(255)), file("dangling"));
    await replaceFile(file("dangling"), "new");
    expect(readFileSync(file("x".repeat(255)), "utf8")).toBe("new");
  });

  test("does not keep Ctrl-C waiting for work that never pauses", async () => {
    const path = alone("busy");
    const work = `import { writeSync } from "node:fs";
      await replaceFile(${JSON.stringify(path)}, (function* () { yield "half"; writeSync(1, "working"); for (;;); })());`;
    const child = spawn(process.execPath, program(work), { timeout: 30_000, killSignal: "SIGKILL" });
    await once(child.stdout, "data");
    child.kill("SIGINT");
    expect(await once(child, "exit")).toEqual([null, "SIGINT"]);
    expect([readFileSync(path, "utf8"), readdirSync(dirname(path))]).toEqual(["old\n", ["out.csv"]]);
  });
});
