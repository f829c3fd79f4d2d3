/** What the command says about a file, and how a model meets a file that is written otherwise than its own. */
import { writeFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { parquet } from "../io/support.js";
import { expectRefusal, json, orebody, scratchFiles } from "./support.js";

const file = scratchFiles();

/** Parcels over 18 kg are late, but for one in 17. */
const parcels = Array.from({ length: 200 }, (_, row) => {
  const weight = ((row * 37) % 200) / 8 + 0.25;
  return [weight, ["red", "blue", "green"][row % 3], weight > 18 !== (row % 17 === 0) ? "late" : "fine"];
});
const lines = ["weight,colour,outcome", ...parcels.map((row) => row.join(","))];
const PARCELS = file("parcels.csv", lines);
const shareOf = (label) => parcels.filter((row) => row[2] === label).length / parcels.length;

describe("predict", () => {
  const model = file("parcels.json");
  beforeAll(() => json("train", PARCELS, "--algorithm", "cart", "--out", model));

  test("warns of what is missing, out of range or unseen, and of nothing in the training rows", async () => {
    const odd = file("odd.csv", ["weight,colour", "900,red", ",blue", "3,pink"]);
    const { findings, stderr, predictions } = await json("predict", model, odd);
    expect(findings.map(({ column, kind }) => `${column} ${kind}`)).toEqual([
      "weight missing",
      "weight outOfRange",
      "colour unseen",
    ]);
    expect(stderr).toMatch(/Warning: .*"weight" is missing in 1 of 3.*\nWarning: .*at 900.*\nWarning: .*"pink"/);
    expect([predictions[0], predictions[2]]).toEqual(["late", "fine"]);
    const clean = await json("predict", model, PARCELS);
    expect([clean.findings, clean.stderr.includes("Warning")]).toEqual([[], false]);
  });

  test("refuses a column of which no value is known, but not one whose known values come late", async () => {
    const coded = ["weight,colour", ...parcels.slice(0, 40).map(([weight], row) => `${weight},${row % 3}`)];
    await expectRefusal(["predict", model, file("coded.csv", coded)], /"colour" .* None of its values is known/);
    expect((await orebody(["predict", model, file("coded.csv")])).stdout).toBe("");
    expect((await json("predict", model, file("late.csv", [...coded, "3,red"]), "--batch-rows", "10")).rows).toBe(41);
  });

  test("reads decimal commas as the training file had them, and points too", async () => {
    const commas = lines.map((line) => line.replaceAll(",", ";").replace(".", ","));
    await json("train", file("commas.csv", commas), "--algorithm", "cart", "--out", file("commas.json"));
    // On its own, 2,125 could be over two thousand.
    const doubtful = file("doubtful.csv", ["weight;colour", "2,125;red", "22,125;blue"]);
    const points = file("points.csv", ["weight,colour", "2.5,red", "22.5,blue"]);
    for (const rows of [doubtful, points]) {
      expect(await json("predict", file("commas.json"), rows)).toMatchObject({
        predictions: ["fine", "late"],
        findings: [],
      });
    }
  });
});

describe("Python's True and False in CSV, and booleans in Parquet", () => {
  const member = parcels.map((_, row) => row % 2 === 0);
  const renews = member.map((is, row) => is === (row % 5 === 0));
  const spelled = (is) => (is ? "True" : "False");
  const files = {
    csv: file("members.csv", ["member,renews", ...member.map((is, row) => [is, renews[row]].map(spelled))]),
    parquet: file("members.parquet"),
  };
  writeFileSync(files.parquet, parquet({ member, renews }, 100));

  test.each([
    ["csv", "parquet", spelled],
    ["parquet", "csv", Boolean],
  ])("a model from %s predicts from %s", async (trained, given, label) => {
    for (const algorithm of ["cart", "svm"]) {
      await json("train", files[trained], "--algorithm", algorithm, "--out", file(`${trained}.json`));
      const { predictions, findings, score } = await json("predict", file(`${trained}.json`), files[given]);
      expect([predictions, findings, score.score]).toEqual([member.map((is) => label(!is)), [], 0.8]);
    }
  });
});

describe("train", () => {
  const train = ["train", PARCELS, "--algorithm", "cart"];

  test("shows the score of always predicting the commonest class", async () => {
    const { stdout } = await orebody(train);
    expect(stdout).toContain(
      `baseline: accuracy ${shareOf("fine").toFixed(3)}, by always predicting the commonest class`,
    );
  });

  test("scores the rarer class, unless --positive names the other", async () => {
    const [rare, named] = [
      await json(...train, "--scoring", "recall"),
      await json(...train, "--scoring", "recall", "--positive", "fine"),
    ];
    // The baseline always says fine, so it finds all of those and none of the late.
    expect([rare.posLabel, rare.baseline.mean, named.posLabel, named.baseline.mean]).toEqual(["late", 0, "fine", 1]);
    expect(named.cv.mean).toBeGreaterThan(rare.cv.mean);
    await expectRefusal([...train, "--positive", "lost"], /"lost", but no row has that label.*"late", "fine"/);
  });
});

test("describe notes a word among numbers, which train refuses", async () => {
  const stray = file("stray.csv", lines.with(2, "heavy,blue,fine"));
  const { columns, stderr } = await json("describe", stray);
  expect(columns[0].type).toBe("category");
  expect(stderr).toMatch(/"weight" .*line 3 has "heavy" among its numbers.*--missing heavy/);
  expect((await json("describe", stray, "--missing", "heavy")).columns[0]).toMatchObject({
    type: "number",
    missing: 1,
  });
  await expectRefusal(["train", stray], /"heavy"/);
});
