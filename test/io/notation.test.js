import {
  autoPipeline,
  cart,
  columnTransformer,
  dateParts,
  knn,
  loadModel,
  pipeline,
  simpleImputer,
  Table,
  targetEncoder,
} from "orebody";
import { readTable } from "orebody/node";
import { describe, expect, test } from "vitest";
import { bytes, lines, notesOf, parquet, read } from "./support.js";

describe("a model remembers how its file was written", async () => {
  const rowAt = (row) => `${row * 200},5;${13 + (row % 9)}/01/2024;${"ab"[row % 2]};${row < 10 ? "small" : "big"}`;
  const table = await readTable(bytes(`cost;day;shop;size\n${lines(20, rowAt)}`), { missing: ["-999"] });
  const [X, y] = [table.drop("size").take([...Array(20).keys()].reverse()), table.column("size").reverse()];
  const { schema } = cart().fit(X, y);

  test.each([
    ["a tree", cart()],
    ["autoPipeline", autoPipeline(knn())],
    ["dateParts", pipeline(dateParts(), cart())],
    ["targetEncoder", pipeline(targetEncoder(), cart())],
    ["columnTransformer", pipeline(columnTransformer([{ columns: ["shop"], step: targetEncoder() }]), cart())],
  ])("through %s and saving", (_, learner) => {
    const [cost, day, shop] = loadModel(JSON.stringify(learner.fit(X, y))).schema.columns;
    expect([cost.decimal, cost.missing, day.dateOrder, shop.missing]).toEqual([",", ["-999"], "dmy", ["-999"]]);
  });

  test("a new file is read the same way, unless it proves another", async () => {
    expect(await read("cost;day\n2.500;02/03/2024\n-999;\n", { schema })).toEqual([
      ["cost", "number", 2500, null],
      ["day", "date", "2024-03-02", null],
    ]);
    expect(await read("cost,day\n2.500,02/02/2024\n1.25,02/28/2024\n", { schema })).toEqual([
      ["cost", "number", 2.5, 1.25],
      ["day", "date", "2024-02-02", "2024-02-28"],
    ]);
    expect(await read("cost\n2.500\n", { hints: { decimal: "," } })).toEqual([["cost", "number", 2500]]);
  });

  test("an assumed point is refused by a model that had commas", async () => {
    const model = cart().fit(X.select("cost"), y);
    const [assumed, proved] = await Promise.all(["cost\n2.500\n", "cost\n2.5\n"].map((text) => readTable(bytes(text))));
    expect(() => model.predict(assumed)).toThrow(/schema/);
    expect(model.predict(proved)).toEqual(["small"]);
  });

  test("so is one in a form post, by the same rule", () => {
    for (const learner of [cart(), autoPipeline(knn())]) {
      const model = learner.fit(X.select("cost"), y);
      const post = [{ cost: "3.200" }];
      for (const rows of [post, [["3.200"]], Table.fromRecords(post)]) {
        expect(() => model.predict(rows)).toThrow(/"3.200" may mark decimals or thousands/);
      }
      expect(model.predict([{ cost: "3.20" }, { cost: 3.125 }, { cost: "3200" }])).toEqual(["small", "small", "big"]);
      expect(model.predict(Table.fromRecords([...post, { cost: "0.125" }]))).toEqual(["small", "small"]);
    }
    expect(
      cart()
        .fit([{ cost: 3 }, { cost: 3000 }], ["small", "big"])
        .predict([{ cost: "3.200" }]),
    ).toEqual(["small"]);
  });

  test("a point between commas is in doubt, wherever it first comes", async () => {
    for (const above of [0, 500]) {
      const text = `cost,shop\n${lines(above, () => "7,a")}3.200,b\n`;
      await expect(read(text, { schema })).rejects.toThrow(/"3.200" may mark decimals or thousands. Pass decimal/);
      expect((await read(text, { schema, decimal: "," }))[0].at(-1)).toBe(3200);
    }
    expect((await read('cost,shop\n3.200,a\n"1,5",b\n', { schema }))[0]).toEqual(["cost", "number", 3200, 1.5]);
  });

  test("a target has the features' mark", async () => {
    expect((await read("cost;price\n3.200;4.100\n", { schema }))[1]).toEqual(["price", "number", 4100]);
  });

  test("the markers are gaps in records too", () => {
    const imputer = simpleImputer({ strategy: "mean" }).fit(X.select("cost"));
    expect([...imputer.transform([{ cost: -999 }, { cost: "-999" }, { cost: -998 }]).data]).toEqual([
      1900.5, 1900.5, -998,
    ]);
  });
});

describe("NA", () => {
  const file = (values) => `n,x\n${lines(values.length, (row) => `${row},${values[row]}`)}`;
  const columnOf = async (values, options) => (await readTable(bytes(file(values)), options)).stored("x");

  test("is a level among two-letter codes", async () => {
    expect((await columnOf(["EU", "NA", "AS"])).levels).toEqual(["AS", "EU", "NA"]);
    expect(await notesOf(file(["EU", "NA", "AS"]))).toMatch(/Kept "NA"/);
  });

  test.each([
    [["M", "NA", "F"]],
    [["TRUE", "NA", "FALSE"]],
    [["yes", "NA", "no"]],
    [["EU", "NA", "AS"], { missing: ["NA"] }],
    [["EMEA", "NA", "APAC"], undefined, "NA"],
    [["MARRIED", "NA", "SINGLE"]],
  ])("is a gap in %j", async (values, options, doubtfulGap) => {
    const column = await columnOf(values, options);
    expect([column.codes[1], column.doubtfulGap]).toEqual([-1, doubtfulGap]);
  });
});

test("a stray word is an error, or on request a note; lettered invoices are categories", async () => {
  const file = (stray) => `invoice\n${lines(30, (row) => (row === 7 ? stray : 410200 + row))}`;
  await expect(read(file("void"))).rejects.toThrow(/line 9.*"void"/);
  for (const stray of ["void", "C410207"]) {
    expect((await read(file(stray), { strays: "note" }))[0][1]).toBe("category");
    expect(await notesOf(file(stray), { strays: "note" })).toMatch(new RegExp(`(?=.*line 9)(?=.*"${stray}")`));
  }
});

describe("one table gives one model from any source", () => {
  const toCsv = (records) =>
    [Object.keys(records[0]), ...records.map(Object.values)].map((row) => row.join()).join("\n");
  const asSql = (record) => ({ ...record, amount: record.amount?.toFixed(2), count: BigInt(record.count) });
  const asColumns = (records) =>
    Object.fromEntries(Object.keys(records[0]).map((name) => [name, records.map((record) => record[name])]));
  const SOURCES = [
    // CSV has no booleans: its true and false are categories by those names.
    ["CSV", (records) => readTable(bytes(toCsv(records))), (record) => ({ ...record, paid: String(record.paid) })],
    ["JSON", (records) => readTable(bytes(JSON.stringify(records)), { format: "json" })],
    ["Parquet", (records) => readTable(parquet(asColumns(records), 25))],
    ["SQL rows", (records) => Table.fromRecords(records.map(asSql))],
  ];

  function generate(seed) {
    let state = seed;
    const below = (end) => {
      state = (state * 48271) % 2147483647;
      return state % end;
    };
    const pick = (values) => values[below(values.length)];
    const gappy = (value) => (below(10) === 0 ? null : value);
    const words = "late parcel good price never again quick kind broken lovely".split(" ");
    return Array.from({ length: 40 + below(60) }, () => ({
      amount: gappy((below(200000) - 50000) / 100),
      count: below(500),
      colour: gappy(pick(["red", "Red", "deep blue", "青"])),
      postcode: pick(["02134", "10115", "00501"]),
      paid: pick([true, false]),
      day: gappy(new Date(Date.UTC(2023, 0, 1 + below(700))).toISOString().slice(0, 10)),
      remark: Array.from({ length: 5 }, () => pick(words)).join(" "),
      label: pick(["yes", "no"]),
    }));
  }

  const saved = (table) =>
    [autoPipeline(cart()), autoPipeline(knn())].map((learner) =>
      JSON.stringify(learner.fit(table.drop("label"), table.column("label"))),
    );

  test.each(SOURCES)("%s", async (_, tableOf, asHeld = (record) => record) => {
    for (let seed = 1; seed <= 10; seed++) {
      const records = generate(seed);
      const expected = Table.fromRecords(records.map(asHeld));
      const table = await tableOf(records);
      expect(table.toRecords()).toEqual(expected.toRecords());
      expect(saved(table)).toEqual(saved(expected));
    }
  });
});
