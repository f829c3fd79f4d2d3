import { quote } from "../../data/errors.js";
import { lookAlikes } from "../../data/look-alikes.js";
import type { Reading } from "../reading.js";

/** Tells of names that may be meant for one. `kind` is what they are, in the plural. */
export function noteLookAlikes(names: readonly string[], kind: string, reading: Reading): void {
  const pair = (reading.options.onNote || reading.options.onMessage) && lookAlikes(names);
  if (pair) reading.note(`${pair.map(quote).join(" and ")} are different ${kind}.`, `alike ${kind}`);
}
