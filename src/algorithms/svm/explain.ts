import type { Floats } from "../../compute/geometry/points.js";
import type { Step } from "../../data/working.js";
import { evidence } from "../linear/explain.js";
import type { MachineSet } from "./machines.js";

export function supportEvidence(title: string, set: MachineSet, machine: number, similarities: Floats): Step {
  const { support, dualCoef, intercept } = set.machines[machine];
  const terms = dualCoef.map((coefficient, at) => coefficient * similarities[support[at]]);
  const describe = (at: number) => [set.support[support[at]] + 1, dualCoef[at], similarities[support[at]]];
  return evidence(title, ["training row", "coefficient", "kernel"], describe, terms, intercept);
}
