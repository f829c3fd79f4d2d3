import * as v from "valibot";
import { allWithin, savedCount, savedInts, savedSchema } from "./saved-parts.js";

/** The schema of a model that may have narrowed its input. Those that fold the other columns have one for the rest. */
export function savedNarrowable({ withRest }: { withRest: boolean }) {
  const narrowed = v.pipe(
    v.strictObject({
      width: savedCount,
      named: v.literal(false),
      narrowed: v.strictObject({ width: savedCount, columns: savedInts }),
    }),
    v.check(
      ({ width, narrowed: { width: whole, columns } }) =>
        width === columns.length + Number(withRest) &&
        allWithin(columns, 0, whole) &&
        columns.every((column, at) => at === 0 || column > columns[at - 1]),
      "the columns in use are out of range or order",
    ),
  );
  return v.lazy((schema) => ("narrowed" in Object(schema) ? narrowed : savedSchema));
}
