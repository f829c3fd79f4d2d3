import { readBaskets } from "orebody/node";
import { expect, test } from "vitest";
import { bytes, read } from "./support.js";

const file = (second) => `site,depth,flow\n${second}\nweir,3,0.5\nford,4,0.7\nweir,6,0.2\nmill,5,0.9\n`;
const depths = async (text, options) => (await read(text, options))[1].slice(2);

test.each([",m,l/s", ",m,-", "-,(m),", ",-,"])("the units %j are skipped", async (units) => {
  expect(await depths(file(units), { strays: "note" })).toEqual([3, 4, 6, 5]);
});

test.each(["dam,-,-", "NA,,", ",NA,NA", "dam,,"])("%j is a row with gaps", async (row) => {
  expect(await depths(file(row))).toEqual([null, 3, 4, 6, 5]);
});

test("a word among numbers is not taken for a unit beside data, or in a model's new rows", async () => {
  await expect(read(file("dam,dry,dry"))).rejects.toThrow(/"depth" holds numbers/);
  await expect(read(file(",dry,"), { hints: { types: { depth: "number" } } })).rejects.toThrow(/"dry"/);
});

test("a second row that may hold the names is an error, whose remedy works", async () => {
  await expect(read(file("name,cm,rate"), { strays: "note" })).rejects.toThrow(/line 2.*second row.*skipRows: 1/);
  expect((await read(file("name,cm,rate"), { skipRows: 1 }))[1]).toEqual(["cm", "number", 3, 4, 6, 5]);
});

test("an order's width does not split its basket, but its case does", async () => {
  const text = "order,item\nA17,tea\nＡ１７,jam\na17,egg\n";
  expect(await readBaskets(bytes(text), { order: ["order"] })).toEqual([["tea", "jam"], ["egg"]]);
});
