/** A saved model: its envelope, its checksum and its JSON form. packing.ts turns its state into JSON values. */
import CRC32 from "crc-32";
import { LimitError, ModelFileError, OptionError, quote } from "./errors.js";
import { checkNesting, pack, type Saveable, wholeState } from "./packing.js";

export const FORMAT_VERSION = 2;

/** What `toJSON` gives, and `loadModel` opens. */
export interface SavedModel {
  readonly format: "orebody";
  readonly version: number;
  readonly kind: string;
  readonly checksum: string;
  readonly state: unknown;
}

export function checkIsModel(model: unknown): asserts model is Saveable {
  if (!("state" in Object(model))) throw new OptionError(`Only a fitted model can be saved, not ${quote(model)}.`);
}

/** A string stops at 512 MiB and a file that is read as one at 500, so this much can always be read back. */
const MAX_JSON_BYTES = 490 * 2 ** 20;
export const CHECKSUM_FAULT = "The saved model was edited or damaged: its checksum does not match. Save it again.";

export function saveModel(model: Saveable): SavedModel {
  const [kind, whole] = [model.kind, pack(wholeState(model), "thread")];
  const size = mostJsonBytes(whole);
  if (size > MAX_JSON_BYTES) {
    const problem = `As JSON the model would take about ${Math.round(size / 1e6)} MB, more than can be read back`;
    throw new LimitError(
      `${problem}. Save it with writeModel to a name that ends in .safetensors, or use modelToBytes.`,
    );
  }
  const packed = pack(whole);
  return { format: "orebody", version: FORMAT_VERSION, kind, checksum: checksumOf(kind, packed), state: packed };
}

/** An upper bound, which is close where the size matters: base64 takes four bytes for three. */
function mostJsonBytes(value: unknown): number {
  if (ArrayBuffer.isView(value)) return (4 / 3) * value.byteLength + 32;
  if (typeof value === "string") return (/^[ !#-[\]-~]*$/.test(value) ? 1 : 6) * value.length + 3;
  if (typeof value !== "object" || value === null) return String(value).length + 1;
  const items: unknown[] = Array.isArray(value) ? value : Object.entries(value).flat();
  return items.reduce<number>((size, item) => size + mostJsonBytes(item), 3);
}

/** The packed state of a model that was saved as JSON, given as text or parsed. */
export function readJsonForm(given: string | object): { kind: string; state: unknown; remarks: unknown } {
  const saved = typeof given === "string" ? parse(given) : given;
  checkEnvelope(saved);
  const { kind, checksum, state } = saved;
  if (checksum !== checksumOf(kind, state)) throw new ModelFileError(CHECKSUM_FAULT);
  return { kind, state, remarks: saved };
}

function parse(text: string): unknown {
  try {
    return JSON.parse(text.trimStart());
  } catch {
    throw new ModelFileError("The saved model is not complete JSON: it is cut short, damaged or another kind of file.");
  }
}

/** Each version so far has only added optional fields, so an older state needs no migration. */
export function checkEnvelope(saved: unknown): asserts saved is SavedModel {
  const { format, version, kind } = Object(saved);
  if (format !== "orebody" || !Number.isInteger(version)) {
    throw new ModelFileError("This is not a saved Orebody model. Pass what JSON.stringify or writeModel made of one.");
  }
  if (version > FORMAT_VERSION) {
    const versions = `format version ${version}, and this release reads up to ${FORMAT_VERSION}`;
    throw new ModelFileError(`The saved model has ${versions}. Upgrade orebody.`);
  }
  if (version < 1 || typeof kind !== "string") throw new ModelFileError(CHECKSUM_FAULT);
}

/** Catches damage and edits, though not forgery. Key order is ignored, since databases reorder JSON. */
export function checksumOf(kind: string, packed: unknown): string {
  const encoder = new TextEncoder();
  let crc = 0;
  const add = (text: string) => {
    crc = CRC32.buf(encoder.encode(text), crc);
  };
  const visit = (value: unknown, depth: number): void => {
    checkNesting(depth);
    if (typeof value !== "object" || value === null) {
      add(`${typeof value}:${value};`);
    } else if (Array.isArray(value) && value.every((item) => typeof item !== "object")) {
      add(JSON.stringify(value));
    } else {
      for (const key of Object.keys(value).sort()) {
        add(`${key}{`);
        visit(Reflect.get(value, key), depth + 1);
        add("}");
      }
    }
  };
  visit([kind, packed], 0);
  return (crc >>> 0).toString(16).padStart(8, "0");
}
