import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { chooseFeatures, guessTask, Table } from "orebody";
import { describe, expect, test } from "vitest";
import { CLI, expectRefusal, json, linesOf, orebody, scratchFiles } from "./support.js";

const file = scratchFiles();
const [IRIS, BASKETS] = ["iris", "baskets"].map((name) => `samples/${name}.csv`);
const [irisHeader, ...irisRows] = linesOf(IRIS);
const lines = (count, make) => Array.from({ length: count }, (_, row) => make(row));

describe.concurrent("the target and the columns", () => {
  test("the default target is the last column that has values and no other use", async () => {
    const path = file("trailing.csv", [
      `${irisHeader},site,seen,remarks`,
      ...irisRows.map((row, at) => `${row},${at % 7},01/02/2024,`),
    ]);
    expect((await json("train", path, "--ignore", "seen", "--group", "site")).target).toBe("species");
    await expectRefusal(["train", IRIS, "--target", "species", "--ignore", "species"], /is the target/);
  });

  test("one class is refused, and a class of one row is pointed out", async () => {
    await expectRefusal(["compare", file("setosa.csv", [irisHeader, ...irisRows.slice(0, 50)])], /always "setosa"/);
    const { stderr } = await json("train", file("typo.csv", [irisHeader, ...irisRows, "5,3,1,0.2,setsoa"]));
    expect(stderr).toMatch(/one row .*"setsoa"/);
  });

  test("a shared identifier suggests --group, and noise does not beat the baseline", async () => {
    const path = file("visits.csv", ["shop_id,ill", ...lines(120, (row) => `${row % 30},${row % 30 < 20}`)]);
    expect((await json("train", path)).stderr).toContain("--group shop_id");
    const flat = file("flat.csv", ["x,y", ...lines(20, (row) => `1,${"ab"[row % 2]}`)]);
    expect((await json("compare", flat, "--algorithm", "cart")).stderr).toContain("No algorithm beats the baseline");
  });

  test("names tell identifiers from measurements", () => {
    const scattered = lines(60, (row) => (row * 7919) % 9973);
    const measures = ["No of sales", "price_index", "key presses", "paid"];
    const identifiers = ["Order No.", "userid", "Account Number", "phone", "index"];
    const table = Table.fromColumns({
      Year: lines(60, (row) => 1960 + row),
      ...Object.fromEntries([...measures, ...identifiers].map((name) => [name, scattered])),
    });
    expect(chooseFeatures(table).features.names).toEqual(["Year", ...measures]);
  });

  test("codes are classes in a tiny file, and gaps do not count as rows", () => {
    expect(guessTask([0, 0, 1, 2, 2])).toBe("classification");
    expect(guessTask([120, 95, 310, null, null, null, null])).toBe("regression");
  });

  test("cluster finds known labels after an identifier", async () => {
    const path = file("named.csv", [`name,${irisHeader}`, ...irisRows.map((row, at) => `F${at},${row}`)]);
    const { clusters } = await json("cluster", path, "--set", "nClusters=3");
    expect(Object.keys(clusters[0].profile)).toEqual(irisHeader.split(",").slice(0, 4));
  });
});

describe.concurrent("predict", () => {
  test("reads a pipe once, with or without a header", async () => {
    const model = file("piped.json");
    await json("train", IRIS, "--out", model);
    const { stdout } = await orebody(["predict", model, IRIS]);
    expect(stdout.split("\n")).toHaveLength(152);
    expect((await orebody(["predict", model, "-"], { input: irisRows.join("\n") })).stdout).toBe(stdout);
    const script = 'cat "$3" | "$0" "$1" predict "$2" /dev/stdin';
    expect((await promisify(execFile)("sh", ["-c", script, process.execPath, CLI, model, IRIS])).stdout).toBe(stdout);
  });

  test("copies the columns that the model does not use as they are written", async () => {
    const old = file("dated.csv", [`seen,${irisHeader}`, ...irisRows.map((row) => `2024-01-31,${row}`)]);
    await json("train", old, "--ignore", "seen", "--out", file("dated.json"));
    const rows = [`part,share,seen,${irisHeader}`, `1.10,12%,01/02/2024,${irisRows[0]}`];
    await json("predict", file("dated.json"), file("parts.csv", rows), "--out", file("parts-out.csv"));
    expect(linesOf(file("parts-out.csv"))[1]).toBe(`${rows[1]},setosa`);
  });

  test("scores true and false in any letter case", async () => {
    const path = file("flags.csv", ["x,y", ...lines(20, (row) => `${row}.5,${row < 10 ? "FALSE" : "TRUE"}`)]);
    await json("train", path, "--out", file("flags.json"));
    const { score } = await json("predict", file("flags.json"), file("cased.csv", ["x,y", "1,False", "2,True"]));
    expect(score).toMatchObject({ score: 0.5, rows: 2 });
  });

  test("says when it splits what may be one text", async () => {
    const texts = lines(40, (row) => (row % 2 ? `spam\twin prize ${row} now` : `ham\tsee you at ${row}`));
    await json("train", file("texts.txt", texts), "--target", "1", "--out", file("texts.json"));
    const args = ["predict", file("texts.json"), file("message.txt", ["win a prize now, see you at"])];
    expect((await json(...args)).stderr).toContain("--delimiter tab");
    expect((await json(...args, "--delimiter", "tab")).stderr).not.toMatch(/Split|do not match/);
  });

  test("remembers what meant a gap in training", async () => {
    const path = file("coded.csv", ["x,y", ...lines(30, (row) => (row < 10 ? `${row}.5,low` : `${row}.5,high`))]);
    await json("train", path, "--missing", "-999", "--out", file("coded.json"));
    const { predictions } = await json("predict", file("coded.json"), file("gap.csv", ["x", "-999", "-998"]));
    expect(predictions).toEqual(["high", "low"]);
  });
});

describe.concurrent("options", () => {
  test("small batches do not change what is chosen", async () => {
    const how = ["--algorithm", "naive-bayes", "--batch-rows", "10"];
    await expectRefusal(["train", "samples/rents.csv", ...how], /does not do regression/);
    const path = file("late.csv", [
      "x,late,y",
      ...lines(60, (row) => `${row % 7},${row < 10 ? "" : row % 2},${row % 2}`),
    ]);
    expect((await json("train", path, ...how)).leftOut).toEqual([]);
  });

  test("an SVM learns the probabilities that its score needs", async () => {
    const { cv } = await json("train", IRIS, "--algorithm", "svm", "--scoring", "neg_log_loss");
    expect(cv.mean).toBeGreaterThan(-0.3);
  });

  test("tune tries AdaBoost's members by name, and repeats a tree's note on a LIBSVM file", async () => {
    const { stdout } = await orebody(["tune", IRIS, "--algorithm", "adaboost", "--grid", "estimator=cart,c45"]);
    expect(stdout).toMatch(/estimator=c45 +0\.9/);
    const path = file(
      "rows.libsvm",
      lines(40, (row) => `${row % 2} ${1 + (row % 3)}:1 4:${row % 2}.5`),
    );
    await json("tune", path, "--grid", "maxDepth=1,2", "--note", file("sparse.md"));
    expect((await json("tune", path, "--repeat", file("sparse.md"))).reproduced).toBe(true);
  });

  test.each([
    [["describe", file("dates.csv", ["seen", "01/02/2024"])], /Pass --date-order dmy or --date-order mdy\.$/],
    [["cluster", file("stray.csv", ["size (cm)", 1, 2, "big", 4, 5])], /--missing big to .*"size \(cm\)" to read/],
    [["cluster", file("alike.csv", ["a,b", ...lines(9, () => "1,1")])], /too few or too alike/],
    [["cluster", IRIS, "--out", file("clusters.xlsx")], /written as CSV/],
    [["cluster", IRIS, "--batch-rows", "50", "--explain"], /not work in batches/],
    [["rules", BASKETS, "--algorithm", "FPGrowth", "--consequent", "Butter"], /No basket holds "Butter".*"butter"/],
    [["tune", IRIS, "--repeat", "note.md", "--cv", "3"], /cannot be used with/],
  ])("refuses %j", expectRefusal);
});
