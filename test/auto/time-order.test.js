import { assess, crossValidateAsync, experimentNote, gridSearch, poseProblem, repeatExperiment } from "orebody";
import { describe, expect, test } from "vitest";
import { generator } from "../support/data.js";

const ROWS = 120;
const day = (offset) => new Date(Date.UTC(2021, 0, 1 + offset));
const inOrder = Array.from({ length: ROWS }, (_, row) => row);
const mixed = inOrder.map((row) => (row * 67) % ROWS);
const pose = (steps, columnsAt, options) => {
  const { uniform } = generator(3);
  const records = steps.map((step) => ({ ...columnsAt(step), x: uniform(), y: step + 0.5 }));
  return poseProblem(records, { timeOrdered: true, ...options });
};
const stepsOf = ({ y }) => Array.from(y, Math.floor);
const yearOf = (step) => 2010 + Math.floor(step / 12);
const monthName = (step) => day(31 * (step % 12)).toLocaleString("en", { month: "long", timeZone: "UTC" });

describe("the time column", () => {
  test.each([
    ["created_at", (step) => 1.6e9 + 977 * step],
    ["ts", (step) => 1.6e12 + 977 * step],
    ["day", (step) => Number(day(step).toISOString().slice(0, 10).replaceAll("-", ""))],
    ["month", (step) => `${yearOf(step)}-${(step % 12) + 1}`],
    ["billed", (step) => `${monthName(step)} ${yearOf(step)}`],
    ["term", (step) => `Q${(step % 4) + 1} ${1980 + Math.floor(step / 4)}`],
  ])("is found in %s", (name, write) => {
    for (const options of [{}, { time: name }])
      expect(stepsOf(pose(mixed, (step) => ({ [name]: write(step) }), options))).toEqual(inOrder);
  });

  test.each([
    [mixed, (step) => ({ week: step >> 1 }), /"week"/],
    [mixed, (step) => ({ t0: 1.6e9 + 977 * step }), /"t0"/],
    [mixed, (step) => ({ month: monthName(step) }), /"month"/],
    [inOrder, (step) => ({ dob: day(-mixed[step]) }), /"dob"/],
    [inOrder, (step) => ({ year: yearOf(step), joined: day(-mixed[step]) }), /"year", "joined"/],
    [inOrder, (step) => ({ week: step >> 1, joined: day(-mixed[step]) }), /"week", "joined"/],
  ])("is asked for where it is in doubt: %#", (steps, columnsAt, names) => {
    expect(() => pose(steps, columnsAt)).toThrow(names);
    expect(stepsOf(pose(steps, columnsAt, { time: false }))).toEqual(steps);
  });

  test.each([
    [mixed, (step) => ({ sold: day(31 * step), year: day(31 * step).getUTCFullYear(), month: step % 12 })],
    [inOrder, (step) => ({ sold: day(step), year: yearOf(mixed[step]) })],
    [inOrder, (step) => ({ year: yearOf(step), month: step % 12 })],
    [inOrder, (step) => ({ customer_id: 1.6e9 + mixed[step], hours_per_week: mixed[step] % 40, exported: day(0) })],
  ])("is not asked for where it is plain: %#", (steps, columnsAt) => {
    expect(stepsOf(pose(steps, columnsAt))).toEqual(inOrder);
  });

  test("is never the target, nor words", () => {
    expect(pose(inOrder, (step) => ({ year: yearOf(step) }), { target: "year" }).target).toBe("year");
    expect(() => pose(inOrder, (step) => ({ shop: "ab"[step % 2] }), { time: "shop" })).toThrow(/holds words/);
  });
});

describe("rows of one time", () => {
  const firstTested = (problem) =>
    assess(problem, problem.learner("baseline"), { predictions: true }).outOfFold.rows[0];

  test.each([
    [mixed, (step) => ({ date: day(Math.floor(step / 30)) })],
    [inOrder, (step) => ({ year: 2000 + Math.floor(step / 30) })],
  ])("stay in one fold, on any thread: %#", async (steps, columnsAt) => {
    const problem = pose(steps, columnsAt);
    const { X, y, groups } = problem;
    const folds = problem.validation().cv.split(X, y, groups);
    expect(folds.map(({ train, test }) => [train.length, test.length])).toEqual([30, 60, 90].map((cut) => [cut, 30]));
    expect(firstTested(problem)).toBe(30);
    const { scores } = await crossValidateAsync(problem.learner("baseline"), X, y, problem.validation());
    expect(scores).toEqual(assess(problem, problem.learner("baseline")).scores);
  });

  test("are held out together by a search, which its note repeats", () => {
    const problem = pose(mixed, (step) => ({ date: day(Math.floor(step / 20)) }));
    const { X, y, groups } = problem;
    const result = gridSearch(problem.search().learner, { maxDepth: [1, 2] }, X, y, problem.selection());
    expect([...result.testRows]).toEqual(inOrder.slice(100));
    expect(repeatExperiment(experimentNote(result), X, y, { groups }).reproduced).toBe(true);
  });

  test("leave the folds even where all times differ, or the time is refused", () => {
    expect(firstTested(pose(mixed, (step) => ({ date: day(step) })))).toBe(20);
    expect(firstTested(pose(inOrder, (step) => ({ date: day(Math.floor(step / 30)) }), { time: false }))).toBe(20);
  });
});
