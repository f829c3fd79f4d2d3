import { assess, explore, poseProblem } from "orebody";
import { expect, test } from "vitest";
import { generator } from "../support/data.js";

/** Each customer has an age, an income and a label that is pure chance. */
function visits(name, rows, customers, idOf = (at) => `C${at}`) {
  const { uniform } = generator(1);
  const people = Array.from({ length: customers }, (_, at) => ({
    [name]: idOf(at),
    age: 20 + 50 * uniform(),
    income: 1e5 * uniform(),
    churn: uniform() < 0.5,
  }));
  return Array.from({ length: rows }, () => ({ spent: uniform(), ...people[Math.floor(customers * uniform())] }));
}

function scoreOf(records, options) {
  const problem = poseProblem(records, options);
  return assess(problem, problem.learner("random-forest", { nEstimators: 20 })).mean;
}

test.each([
  ["customer_id", 600],
  ["Customer", 200],
  ["member_number", 200],
  ["order_id", 900],
])("the rows of one %s are not scored on each other", (name, customers) => {
  const records = visits(name, 1000, customers);
  expect(scoreOf(records)).toBeLessThan(0.57);
  expect(scoreOf(records, { ignore: [name] })).toBeLessThan(0.57);
  expect(scoreOf(records, { keep: [name] })).toBeGreaterThan(0.62);
});

test("a row with no subject is a group by itself", () => {
  const records = visits("patient", 300, 60, (at) => (at < 10 ? null : at * 7));
  const { groups } = poseProblem(records);
  const nameless = records.filter(({ patient }) => patient === null).length;
  expect(new Set(groups).size).toBe(new Set(records.map(({ patient }) => patient)).size - 1 + nameless);
});

test("a product's code stays a feature, with a warning, but is no measurement to cluster by", () => {
  const records = visits("product_id", 300, 40, (at) => 1000 + ((at * 37) % 101));
  const { X, groups, notes } = poseProblem(records);
  expect([X.names.includes("product_id"), groups]).toEqual([true, undefined]);
  expect(notes.join()).toMatch(/"product_id" looks like an identifier/);
  expect(explore(records).X.names).not.toContain("product_id");
});
