import { readBaskets } from "orebody/node";
import { expect, test } from "vitest";

async function read(...lines) {
  const notes = [];
  const options = { order: ["order"], item: "item", onNote: (note) => notes.push(note) };
  return [await readBaskets(Buffer.from(lines.join("\n")), options), notes];
}

test("returns and zero quantities are no purchases", async () => {
  const lines = ["1,milk,1", "1,egg,0", "2,milk,3", "2,egg,1", "2,egg,-1", "2,milk,-1", "C3,tea,-2", "4,jam,"];
  expect(await read("order,item,Qty", ...lines)).toEqual([
    [["milk"], ["milk"], ["jam"]],
    [expect.stringContaining("4 lines")],
  ]);
});

test("weights cancel despite rounding", async () => {
  const [baskets] = await read("order;item;quantity", "1;ham;0,1", "1;ham;0,2", "1;ham;-0,3", "1;tea;0,5");
  expect(baskets).toEqual([["tea"]]);
});

test.each([
  ["quantity", "2"],
  ["quantity", "a dozen"],
  ["quantity_returned", "0"],
])("%s of %s removes nothing", async (name, cell) => {
  expect(await read(`order,item,${name}`, `1,egg,${cell}`, `1,tea,${cell}`)).toEqual([[["egg", "tea"]], []]);
});
