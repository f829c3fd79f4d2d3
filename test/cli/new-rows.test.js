import { beforeAll, describe, expect, test } from "vitest";
import { expectRefusal, json, linesOf, orebody, scratchFiles } from "./support.js";

const file = scratchFiles();
const rows = (rowAt) => Array.from({ length: 40 }, (_, row) => rowAt(row));

async function trained(name, lines) {
  await json("train", file(`${name}.csv`, lines), "--algorithm", "cart", "--out", file(`${name}.json`));
  return file(`${name}.json`);
}

describe("predict", () => {
  let model;
  beforeAll(async () => {
    model = await trained("loads", [
      "kg;crates;van",
      ...rows((row) => `${(row * 7) % 40},25;${row % 3};${(row * 7) % 40 < 20 ? "light" : "heavy"}`),
    ]);
  });

  test("answers an empty row in its place", async () => {
    const out = file("answered.csv");
    await orebody(["predict", model, file("holes.csv", ["kg,crates", "1,1", ",", "39,1", ",", ","]), "--out", out]);
    expect(linesOf(out).slice(1)).toEqual(["1,1,light", expect.stringMatching(/^,,\w+$/), "39,1,heavy"]);
  });

  test.each([
    ["typed.json", ['[{"kg": 3.125, "crates": 1}]'], "light"],
    ["grouped.csv", ["kg;crates", "3.125;1,5"], "heavy"],
  ])("reads its own output for %s as it read the input", async (name, lines, answer) => {
    const out = file(`${name}.out.csv`);
    expect((await json("predict", model, file(name, lines), "--out", out)).predictions).toEqual([answer]);
    expect((await json("predict", model, out)).predictions).toEqual([answer]);
  });

  test("takes no proof of a decimal point from an earlier prediction", () =>
    expectRefusal(["predict", model, file("again.csv", ["kg,crates,prediction", "3.125,1,0.75"])], /--decimal/));
});

test.each([
  ["train", "--out", "", /name of an output file is empty/],
  ["train", "--out", "-", /cannot be an output/],
  ["describe", "--report", "-", /cannot be an output/],
])("%s %s %j is refused before the input is opened", (command, flag, path, message) =>
  expectRefusal([command, file("absent.csv"), flag, path], message),
);
