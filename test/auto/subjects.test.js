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

test.each(["email", "member", "NO2", "no"])("numbers under %s are a measurement", (name) => {
  const records = visits(name, 300, 60, (at) => (at * 37) % 101);
  const { X, groups } = poseProblem(records);
  expect([X.names.includes(name), explore(records).X.names.includes(name), groups]).toEqual([true, true, undefined]);
});

test("folds are as many as the subjects allow, a guest's id is no subject, and a second subject is pointed out", () => {
  const records = visits("patient_id", 300, 30);
  expect(poseProblem(records, { cv: 100 }).validation().cv).toBe(30);
  const guests = records.map((record, row) => (row % 2 ? record : { ...record, patient_id: "guest" }));
  expect(new Set(poseProblem(guests).groups).size).toBeGreaterThan(150);
  const served = records.map((record, row) => ({ employee_id: `E${row % 23}`, ...record }));
  expect(poseProblem(served).notes.join()).toMatch(
    /Warning: "employee_id" looks like .*Kept the rows of each "patient_id"/,
  );
});

test.each(["shop_id", "shop_no", "store_key"])(
  "a feature called %s gets a warning, beside a subject or not",
  (name) => {
    for (const other of ["customer_id", "region"]) {
      const records = visits(other, 300, 60).map((record, row) => ({ [name]: 1000 + ((row * 37) % 41), ...record }));
      expect(poseProblem(records).notes.join()).toContain(`"${name}" looks like an identifier`);
    }
  },
);

test.each(["PATID", "mrn", "driver_id", "CustomerEmail", "id_client", "fk_user_id", "turbine_id"])(
  "%s is a subject",
  (name) => {
    for (const idOf of [(at) => `C${at}`, ...(/mail/.test(name) ? [] : [(at) => 1000 + 7 * at])]) {
      const records = visits(name, 1000, 200, idOf);
      const { X, groups } = poseProblem(records);
      expect(X.names).not.toContain(name);
      expect(new Set(groups).size).toBe(new Set(records.map((record) => record[name])).size);
    }
  },
);

test("an id of an unknown kind is a subject only if it settles the target, be that a class or a quantity", () => {
  const records = visits("turbine_id", 1000, 100);
  const groupsFor = (targetOf) =>
    poseProblem(
      records.map((record, row) => ({ ...record, y: targetOf(record, row) })),
      { ignore: ["churn"] },
    ).groups;
  expect(groupsFor(({ age, spent }) => age + spent)).toBeDefined();
  expect(groupsFor(({ age, spent }) => age + 100 * spent)).toBeUndefined();
  expect(groupsFor((_, row) => row % 2 === 0)).toBeUndefined();
  expect(poseProblem(visits("store_id", 1000, 30)).groups).toBeUndefined();
  expect(poseProblem(visits("neighborhood_id", 1500, 30)).X.names).toContain("neighborhood_id");
});

test("a class that one subject has to itself is pointed out", () => {
  const records = visits("patient_id", 300, 30).map((record) => ({ ...record, churn: record.patient_id === "C3" }));
  expect(poseProblem(records).notes.join()).toMatch(/all in one group is never right in cross-validation: true/);
});
