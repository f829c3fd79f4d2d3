import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { json, scratchFiles } from "./cli/support.js";

const file = scratchFiles();

test.concurrent.each(readdirSync("examples/from-scratch"))("%s runs by itself", async (name) => {
  const { stdout } = await promisify(execFile)(process.execPath, ["--import", "tsx", `examples/from-scratch/${name}`]);
  expect(stdout.trim()).not.toMatch(/^$|NaN/);
});

test("the service scores records, and says what is wrong with a bad one", async () => {
  await json("train", "samples/iris.csv", "--algorithm", "knn", "--out", file("model.json"));
  const service = spawn(process.execPath, ["examples/service/server.js", file("model.json"), "0"]);
  onTestFinished(() => service.kill());
  const [address] = /http:\/\/127\.0\.0\.1:\d+/.exec(await once(service.stdout, "data"));
  const post = async (body) => {
    const response = await fetch(`${address}/predict`, { method: "POST", body });
    return [response.status, await response.json()];
  };
  const flower = { sepal_length: 5, sepal_width: 3.4, petal_length: 1.5, petal_width: 0.2 };
  expect(await post(JSON.stringify(flower))).toEqual([
    200,
    expect.objectContaining({ predictions: ["setosa"], probabilities: [[1, 0, 0]], findings: [] }),
  ]);
  const [, { findings }] = await post(JSON.stringify({ ...flower, sepal_length: "50" }));
  expect(findings).toMatchObject([{ column: "sepal_length", kind: "outOfRange", share: 1 }]);
  expect(await post(JSON.stringify([{ ...flower, petal_width: "thin" }]))).toEqual([
    400,
    { error: expect.stringContaining('"petal_width"') },
  ]);
  expect((await post("{"))[0]).toBe(400);
});
