import * as v from "valibot";
import { OptionError, quote, quoteList } from "./errors.js";
import type { EncodedLabels } from "./labels.js";
import { described, real } from "./options.js";
import { isA } from "./realms.js";
import { sum } from "./vector.js";

/** "balanced", or weights by label in an object or a Map. Parsed to a list of pairs, which can be saved. */
export function classWeightOption() {
  const pairs = v.array(v.tuple([v.union([v.string(), v.number(), v.boolean()]), real({ min: 0 })]));
  const byLabel = v.pipe(
    v.custom<Readonly<Record<string, number>> | ReadonlyMap<unknown, number>>(
      (value) => typeof value === "object" && value !== null && !Array.isArray(value),
    ),
    v.transform((weights): unknown => (isA(weights, Map) ? [...weights] : Object.entries(weights))),
    pairs,
  );
  return v.optional(described(v.union([v.literal("balanced"), pairs, byLabel]), '"balanced" or a weight per class'));
}

export type ClassWeight = v.InferOutput<ReturnType<typeof classWeightOption>>;

/** Each row's sample weight times its class's weight; undefined when neither is given. */
export function withClassWeights(
  classWeight: ClassWeight,
  { classes, codes }: EncodedLabels,
  sampleWeights: Float64Array | undefined,
): Float64Array | undefined {
  if (classWeight === undefined) return sampleWeights;
  const weights = sampleWeights?.slice() ?? new Float64Array(codes.length).fill(1);
  const factors = new Float64Array(classes.length).fill(1);
  if (classWeight === "balanced") {
    const totals = new Float64Array(classes.length);
    for (let row = 0; row < codes.length; row++) totals[codes[row]] += weights[row];
    const fairShare = sum(totals) / totals.filter((total) => total > 0).length;
    for (let code = 0; code < classes.length; code++) if (totals[code] > 0) factors[code] = fairShare / totals[code];
  } else {
    const names = classes.map(String);
    const weightOf = new Map(classWeight.map(([label, weight]) => [String(label), weight]));
    const stranger = [...weightOf.keys()].find((name) => !names.includes(name));
    // A fold may lack a rare class, so a stranger is a mistake only while some class goes unnamed.
    if (stranger !== undefined && names.some((name) => !weightOf.has(name))) {
      const problem = `classWeight names ${quote(stranger)}, but the classes are ${quoteList(classes)}.`;
      throw new OptionError(problem, "classWeight");
    }
    for (const [code, name] of names.entries()) factors[code] = weightOf.get(name) ?? 1;
  }
  for (let row = 0; row < codes.length; row++) weights[row] *= factors[codes[row]];
  if (sum(weights) === 0) throw new OptionError("classWeight leaves every row with weight 0.", "classWeight");
  return weights;
}
