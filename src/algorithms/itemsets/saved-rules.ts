/** Rules are a plain array, but plain JSON would turn an infinite conviction into null, so the array saves as a model. */
import * as v from "valibot";
import { isName, type Name } from "../../compute/numbering.js";
import { type Model, type ModelFormat, modelFormat } from "../../data/model.js";
import { savedAnyFloats, savedFloats } from "../../data/saved-parts.js";
import { saveModel } from "../../data/saving.js";
import type { Rule } from "./rules.js";

const KIND = "associationRules";

/** The hidden `toJSON` stays with this array alone: a copy, slice or filter of it is written as plain JSON. */
export function savable<I extends Name>(rules: Rule<I>[]): Rule<I>[] {
  return Object.defineProperties(rules, {
    kind: { value: KIND },
    state: { get: () => toColumns(rules) },
    toJSON: { value: () => saveModel({ kind: KIND, state: toColumns(rules) }) },
  });
}

function toColumns(rules: readonly Rule[]) {
  const column = (measure: Exclude<keyof Rule, "antecedent" | "consequent">): Float64Array =>
    new Float64Array(rules.map((rule) => rule[measure]));
  return {
    antecedent: rules.map((rule) => rule.antecedent),
    consequent: rules.map((rule) => rule.consequent),
    count: column("count"),
    support: column("support"),
    confidence: column("confidence"),
    lift: column("lift"),
    leverage: column("leverage"),
    conviction: column("conviction"),
  };
}

function fromColumns(columns: ReturnType<typeof toColumns>): Rule[] {
  return columns.antecedent.map((antecedent, at) => ({
    antecedent,
    consequent: columns.consequent[at],
    count: columns.count[at],
    support: columns.support[at],
    confidence: columns.confidence[at],
    lift: columns.lift[at],
    leverage: columns.leverage[at],
    conviction: columns.conviction[at],
  }));
}

export function rulesFormat(): ModelFormat {
  const isSide = (items: unknown) => Array.isArray(items) && items.length > 0 && items.every(isName);
  const sides = v.array(v.custom<Name[]>(isSide, "expected items"));
  const state = v.pipe(
    v.strictObject({
      antecedent: sides,
      consequent: sides,
      count: savedFloats,
      support: savedFloats,
      confidence: savedFloats,
      lift: savedFloats,
      leverage: savedFloats,
      conviction: savedAnyFloats,
    }),
    v.check(({ conviction }) => conviction.every((value) => value >= 0), "a conviction is negative or NaN"),
    v.check(
      (columns) => Object.values(columns).every(({ length }) => length === columns.count.length),
      "the columns differ in length",
    ),
  );
  // The one saved thing that is not a Model, though like one it has `toJSON`.
  return modelFormat(KIND, state, (columns) => savable(fromColumns(columns)) as unknown as Model);
}
