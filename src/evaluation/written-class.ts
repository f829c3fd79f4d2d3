import { codeOfLevel } from "../data/conform.js";
import type { Label } from "../data/labels.js";

/** The class that a later file's label means. In C4.5's format a row may end in a full stop, which clings to it. */
export function classWrittenAs(classes: readonly Label[], label: Label): Label | undefined {
  return classes[codeOfLevel(classes, label) ?? codeOfLevel(classes, String(label).replace(/\.$/, "")) ?? -1];
}
