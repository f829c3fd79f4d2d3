/** Classes that cross-validation can never get right, or that may be slips of typing. */
import { quote, quoteList } from "../../data/errors.js";
import type { Label, Labels } from "../../data/labels.js";
import { lookAlikes } from "../../data/look-alikes.js";
import type { Note } from "./notes.js";

type ClassSizes = ReadonlyMap<Label, number>;

export function warnOfUnlearnable(sizes: ClassSizes, y: Labels, groups: Labels | undefined, note: Note): void {
  const lone = [...sizes].flatMap(([label, size]) => (size === 1 ? [label] : []));
  if (lone.length > 0)
    note(`Warning: A class with one row is never right in cross-validation: ${quoteList(lone)}. Is it a typo?`);
  const confined = groups ? classesOfOneGroup(sizes, y, groups).filter((label) => !lone.includes(label)) : [];
  if (confined.length > 0)
    note(
      `Warning: A class whose rows are all in one group is never right in cross-validation: ${quoteList(confined)}.`,
    );
}

export function warnOfLookAlikes(sizes: ClassSizes, note: Note): void {
  const alike = lookAlikes([...sizes.keys()].map(String));
  if (alike) note(`Warning: ${alike.map(quote).join(" and ")} are two classes. If they are one, spell them alike.`);
}

function classesOfOneGroup(sizes: ClassSizes, y: Labels, groups: Labels): Label[] {
  const groupsOf = new Map<unknown, Set<unknown>>([...sizes.keys()].map((label) => [label, new Set()]));
  for (let row = 0; row < y.length; row++) groupsOf.get(y[row])?.add(groups[row]);
  return [...sizes.keys()].filter((label) => groupsOf.get(label)?.size === 1);
}
