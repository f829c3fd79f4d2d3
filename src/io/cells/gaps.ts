import { USUAL_GAPS } from "../../data/cells.js";
import type { FileOptions } from "../options.js";

/** The trimmed cells that mean a gap in any column. */
export function gapMarkers({ missing = [], defaultMissing = true }: FileOptions): ReadonlySet<string> {
  return new Set(["", ...(defaultMissing ? USUAL_GAPS : []), ...missing.map((marker) => marker.trim())]);
}

/** Capitals that answer a question, beside which NA is no answer. */
const ANSWER = /^(?:TRUE|FALSE|YES|NO|ON|OFF|OK|PASS|FAIL|MALE|FEMALE|LOW|MEDIUM|HIGH)$/;

/** Longer runs of capitals are words, such as MARRIED. */
const SHORT_CODE = /^[A-Z]{2,5}$/;

/** What NA is beside these values: North America or Namibia among EU and AS, and perhaps among EMEA and APAC. */
export function meaningOfNA(others: readonly string[]): "value" | "doubtful" | "gap" {
  if (others.every((value) => ANSWER.test(value))) return "gap";
  if (others.every((value) => /^[A-Z]{2}$/.test(value))) return "value";
  return others.every((value) => SHORT_CODE.test(value)) ? "doubtful" : "gap";
}
