import { isBuiltIn } from "../../data/define-learner.js";
import { isLearner } from "../../data/learner.js";
import { isPlainObject } from "../../data/realms.js";

/** Whether a learner or a set of options is wholly data and built-in learners, which another thread can rebuild. */
export function isPortable(value: unknown): boolean {
  if (typeof value === "function") return false;
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return true;
  if (isLearner(value)) return isBuiltIn(value) && isPortable(value.options);
  if (Array.isArray(value)) return value.every(isPortable);
  return isPlainObject(value) && Object.values(value).every(isPortable);
}
