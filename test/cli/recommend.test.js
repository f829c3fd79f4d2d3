import { recommend } from "orebody";
import { readModel, readTable } from "orebody/node";
import { expect, test } from "vitest";
import { expectRefusal, json, linesOf, scratchFiles } from "./support.js";

const file = scratchFiles();
const lines = ["tea,jam", "tea,jam", "egg,ham", "39,48"];
const shop = file(
  "shop.csv",
  Array.from({ length: 80 }, (_, at) => lines[at % lines.length]),
);

test.each(["rules.json", "rules.safetensors"])("%s serves the command and the library alike", async (name) => {
  await json("rules", shop, "--out", file(name));
  const { baskets, stderr } = await json("recommend", file(name), "--basket", "39", "--basket", "Tea");
  expect(baskets[0].recommendations).toMatchObject([{ item: "48", rule: { antecedent: ["39"], confidence: 1 } }]);
  expect(stderr).toContain('No rule has "Tea"');
  expect(recommend(await readModel(file(name)), [39])).toMatchObject([{ item: "48" }]);
});

test("a file of baskets gives a row for each recommendation", async () => {
  await json("rules", shop, "--out", file("saved.json"));
  await json("recommend", file("saved.json"), file("new.csv", ["tea,jam", "jam,egg"]), "--out", file("out.csv"));
  expect(linesOf(file("out.csv")).map((line) => line.split(",").slice(0, 6).join())).toEqual([
    "basket,items,rank,recommended,antecedent,consequent",
    '2,"jam, egg",1,ham,egg',
    '2,"jam, egg",2,tea,jam',
  ]);
});

test("the hit rate stands beside that of the best sellers", async () => {
  const { hitRate } = await json("rules", shop, "--hit-top", "1");
  expect(hitRate).toMatchObject({ rules: 1, top: 1, train: 64, tested: 16 });
  expect(hitRate.popularity).toBeLessThan(1);
});

test("mistakes are named", async () => {
  await expectRefusal(["recommend", shop, "--basket", "tea"], /not saved rules.*--out rules.json/);
  await expectRefusal(["recommend", file("saved.json")], /either a file of baskets, or --basket/);
  await expectRefusal(["rules", shop, "--out", file("rules.xlsx")], /\.csv for a table/);
});

test("explain shows saved rules", async () => {
  await json("rules", shop, "--out", file("shown.json"));
  const { ruleCount, itemCount, rules } = await json("explain", file("shown.json"));
  expect([ruleCount, itemCount, rules[0].lift, rules.at(-1).lift]).toEqual([6, 6, 4, 2]);
});

test.each([
  ["long", ["order,product", "007,tea", "3,caviar", "1,egg"], ["--order", "order"], ["007", "3", "1"]],
  [
    "two keys",
    ["day,till,product", "1,a,tea", "1,b,caviar", "2,a,egg"],
    ["--order", "day", "--order", "till"],
    ["1, a", "1, b", "2, a"],
  ],
  ["one-hot", ["order_id,tea,egg", "903,1,0", "902,0,0", "901,0,1"], [], ["903", "902", "901"]],
  ["lists", ["order_id,items", 'C,"tea,fig"', "B,caviar", "A,egg"], [], ["C", "B", "A"]],
  ["no ids", ["age,tea,egg", "30,1,0", "30,0,0", "41,0,1"], ["--form", "onehot", "--order", "age"], [1, 2, 3]],
])("baskets keep their ids: %s", async (_, rows, flags, ids) => {
  await json("rules", shop, "--out", file("ids.json"));
  const { baskets } = await json(
    "recommend",
    file("ids.json"),
    file("ids.csv", rows),
    ...flags,
    "--out",
    file("to.csv"),
  );
  expect(baskets.map(({ basket }) => basket)).toEqual(ids);
  expect(Array.from((await readTable(file("to.csv"))).column("basket"), String)).toEqual([ids[0], ids[2]].map(String));
});
