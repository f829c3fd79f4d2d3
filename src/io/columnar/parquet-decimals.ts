/** hyparquet rounds every decimal to a float64, which would merge long ids. These are read as they are stored. */
import type { SchemaTree } from "hyparquet";
import { isA } from "../../data/realms.js";
import type { Field } from "./fields.js";

/** A float64 tells apart all whole numbers of this many digits. */
const SAFE_DIGITS = 15;

/** The field as it is, unless it holds decimals, or lists of them, that could be so long. */
export function exactDecimals({ element, children }: SchemaTree, field: Field): Field {
  if (children.length === 1) return exactDecimals(children[0], field);
  const { converted_type, precision = Infinity, scale = 0 } = element;
  if (converted_type !== "DECIMAL" || precision - scale <= SAFE_DIGITS) return field;
  // The scan shares this element, and converts by this mark alone.
  element.converted_type = undefined;
  return { ...field, scale, read: async (...range) => Array.from(await field.read(...range), wholeNumbers) };
}

function wholeNumbers(value: unknown): unknown {
  if (isA(value, Uint8Array)) return fromBytes(value);
  if (Array.isArray(value)) return value.map(wholeNumbers);
  if (typeof value !== "object" || value === null) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, wholeNumbers(member)]));
}

/** Big-endian two's complement. Most values are small, and need no bigint. */
function fromBytes(bytes: Uint8Array): number | bigint {
  const sign = bytes[0] >= 128 ? -1 : 0;
  let small = sign;
  for (let at = 0; at < bytes.length; at++) small = small * 256 + bytes[at];
  if (Math.abs(small) < 10 ** SAFE_DIGITS) return small;
  return bytes.reduce((whole, byte) => (whole << 8n) + BigInt(byte), BigInt(sign));
}
