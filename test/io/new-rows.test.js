import { writeXlsx } from "hucre/xlsx";
import { cart, Table } from "orebody";
import { readBatches } from "orebody/node";
import { describe, expect, test } from "vitest";
import { bytes, collect, inPieces, lines, read } from "./support.js";

const schemaOf = (record, types) => cart().fit(Table.fromRecords([record], { types }), ["a"]).schema;
const firstColumn = async (text, options) => (await read(text, options))[0].slice(2);

describe("a model's new rows keep their places", () => {
  const schema = schemaOf({ a: 1, b: 2 });

  test.each([
    ['a\n4\n""\n6\n', [4, null, 6]],
    ["a\r\n\r\n4\r\n\r\n6\r\n\r\n", [null, 4, null, 6]],
    ["a\r\r\n4\r\r\n6\r\r\n", [4, 6]],
    ["a,b\n4,1\n,\n6,1\n,\n,\n", [4, null, 6]],
    ["a,b\n-,-\n4,1\n", [null, 4]],
    ["a,b\n---,---\n4,1\n", [4]],
    ["a\tb\n\t\n4\t1\n", [null, 4]],
    ["Stock,\n,\na,b\n4,1\n\n6,1\n# checked\n", [4, 6]],
    ["a\n4\n# checked\n6\n", [4, 6]],
    ["id,a\np,4\nq,6\nr,1\n,\nTotal,11\n", ["p", "q", "r"]],
  ])("%j", async (text, expected) => {
    expect(await firstColumn(text, { schema })).toEqual(expected);
  });

  test("with no header, and in a workbook", async () => {
    expect(await firstColumn(",\n4,1\n", { schema, header: false })).toEqual([null, 4]);
    const book = await writeXlsx({ sheets: [{ name: "new", rows: [[], ["a", "b"], [4, 1], [], [], [6, 1]] }] });
    expect(await firstColumn(book, { schema })).toEqual([4, null, null, 6]);
  });

  test("across pieces and batches", async () => {
    const expected = Array.from({ length: 600 }, (_, row) => (row % 7 === 3 ? Number.NaN : row));
    const text = `a\n${lines(600, (row) => (row % 7 === 3 ? "" : row))}`;
    const batches = await collect(readBatches(inPieces(bytes(text), 50), { schema, batchRows: 64 }));
    expect(batches.flatMap((batch) => [...batch.column("a")])).toEqual(expected);
  });

  test("but training skips empty rows", async () => {
    expect(await firstColumn("a,b\n4,1\n,\n6,1\n")).toEqual([4, 6]);
  });

  test("a text may start with #", async () => {
    const hints = { types: { post: "text", 1: "text" } };
    const posts = ["fine", "# 2 in town", "poor"];
    expect(await firstColumn('post\nfine\n"# 2 in town"\n# checked\npoor\n')).toEqual(posts);
    expect(await firstColumn(`post\n${posts.join("\n")}\n`, { hints })).toEqual(posts);
    expect(await firstColumn("post,by\nfine,a\n# 2 in town,\n# checked\npoor,b\n", { hints })).toEqual(posts);
    expect(await firstColumn("# 2 in town\npoor\n", { hints, header: false })).toEqual(posts.slice(1));
    expect(await firstColumn("# exported\npost\nfine\n", { hints })).toEqual(["fine"]);
  });
});

describe("a date against the order of the model's file", () => {
  const schema = { width: 1, named: true, columns: [{ name: "due", type: "date", dateOrder: "mdy" }] };

  test.each([
    ["03/04/2021", "25/04/2021"],
    ["25/04/2021", "03/04/2021"],
  ])("does not decide for others: %s, %s", async (...dates) => {
    await expect(read(`due\n${dates.join("\n")}\n`, { schema })).rejects.toThrow(/"25\/04\/2021".*dateOrder: "dmy"/);
  });

  test("nor for those of a later batch", async () => {
    const text = `due\n${"25/04/2021\n".repeat(300_000)}03/04/2021\n`;
    const batches = readBatches(inPieces(bytes(text), 2 ** 16), { schema });
    await expect(collect(batches)).rejects.toThrow(/line 2:.*"03\/04\/2021" is in doubt/);
  });

  test("is read where nothing is in doubt, or on request", async () => {
    expect(await firstColumn("due\n25/04/2021\n04/04/2021\n", { schema })).toEqual(["2021-04-25", "2021-04-04"]);
    const asked = await firstColumn("due\n25/04/2021\n03/04/2021\n", { schema, dateOrder: "dmy" });
    expect(asked).toEqual(["2021-04-25", "2021-04-03"]);
  });
});
