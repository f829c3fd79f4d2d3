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
});

test.each([
  ["train", "--out", "", /name of an output file is empty/],
  ["train", "--out", "-", /cannot be an output/],
  ["describe", "--report", "-", /cannot be an output/],
])("%s %s %j is refused before the input is opened", (command, flag, path, message) =>
  expectRefusal([command, file("absent.csv"), flag, path], message),
);
