/**
 * Each realm (a frame, a `vm` context, a test file under Jest) has its own `Date`, `Map` and `Float64Array`, so
 * `instanceof` fails for a value that another made. Its tag is the same in all of them.
 */
import * as v from "valibot";

type BuiltIn = (abstract new (...values: never[]) => object) & { readonly prototype: object };

/** `instanceof` for the platform's own classes. */
export function isA<Type extends BuiltIn>(value: unknown, type: Type): value is Type["prototype"] {
  if (typeof value !== "object" || value === null) return false;
  return value instanceof type || Object.prototype.toString.call(value) === `[object ${type.name}]`;
}

export function schemaOfA<Type extends BuiltIn>(type: Type) {
  return v.custom<InstanceType<Type>>((value) => isA(value, type), `expected ${type.name}`);
}

/** An object literal, whichever realm made it. */
export function isPlainObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Object.getPrototypeOf(Object.getPrototypeOf(value) ?? value);
}
