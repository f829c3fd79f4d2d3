/** The instructions that make a value or move one: constants, loads, stores, lanes and arithmetic. */
import type { Arithmetic } from "./arithmetic.js";
import { type Machine, type Operation, REGISTER_BYTES } from "./machine.js";
import type { Reader } from "./reader.js";

export type Processor = { readonly machine: Machine; readonly arithmetic: Arithmetic };

/** Adds to a block's steps, and keeps its stack of registers. */
export interface StepWriter {
  add(operation: Operation, ...registers: number[]): void;
  /** The top `count` values, deepest first. */
  take(count: number): number[];
  pop(): number;
  /** A new register, put on the stack. */
  result(): number;
}

// The bytes that each instruction moves, by opcode.
type Sizes = Record<number, number | undefined>;
const LITERALS: Sizes = { 67: 4, 68: 8, 64780: 16 };
const LOADS: Sizes = { 40: 4, 41: 8, 42: 4, 43: 8, 64768: 16, 64860: 4, 64861: 8 };
const NARROW_LOADS: Sizes = { 45: 1, 47: 2 };
const STORES: Sizes = { 54: 4, 55: 8, 56: 4, 57: 8, 64779: 16 };
const SPLAT_LOADS: Sizes = { 64777: 4, 64778: 8 };
const LANE_LOADS: Sizes = { 64853: 2, 64854: 4, 64855: 8 };
const LANE_STORES: Sizes = { 64858: 4, 64859: 8 };
const EXTRACTIONS: Sizes = { 64795: 4, 64797: 8, 64799: 4, 64801: 8 };
const REPLACEMENTS: Sizes = { 64796: 4, 64798: 8, 64800: 4, 64802: 8 };

const I32_CONST = 0x41;
const I64_CONST = 0x42;
const LOAD_SIGNED_BYTE = 0x2c;
const STORE_BYTE = 0x3a;
const MEMORY_FILL = 0xfc0b;
const SHUFFLE = 0xfd0d;

export function writeValue(opcode: number, code: Reader, out: StepWriter, { machine, arithmetic }: Processor): void {
  const { bytes, setI64, copy, copyLane, load, loadUnsigned, loadSignedByte, store, storeByte, fill } = machine;
  const offset = () => {
    code.unsigned(); // The alignment, which is only a hint.
    return code.unsigned();
  };
  const sizeIn = (sizes: Sizes) => sizes[opcode] ?? 0;
  const copyOf = (vector: number) => {
    const to = out.result();
    out.add(copy, to, vector);
    return to;
  };

  if (opcode in arithmetic) {
    const found = arithmetic[opcode];
    const [lanes, operation] = Array.isArray(found) ? found : [1, found];
    const operands = out.take(operation.length - 1);
    const registers = [out.result(), ...operands];
    for (let at = 0; at < REGISTER_BYTES; at += REGISTER_BYTES / lanes) {
      out.add(operation, ...registers.map((register) => register + at));
    }
  } else if (opcode === I32_CONST || opcode === I64_CONST) {
    setI64(out.result(), code.signed());
  } else if (opcode in LITERALS) {
    bytes.set(code.bytes(sizeIn(LITERALS)), out.result());
  } else if (opcode in LOADS || opcode === LOAD_SIGNED_BYTE) {
    const address = out.pop();
    out.add(opcode in LOADS ? load : loadSignedByte, out.result(), address, offset(), sizeIn(LOADS));
  } else if (opcode in NARROW_LOADS) {
    const address = out.pop();
    out.add(loadUnsigned, out.result(), address, offset(), sizeIn(NARROW_LOADS));
  } else if (opcode === STORE_BYTE) {
    out.add(storeByte, out.pop(), out.pop(), offset());
  } else if (opcode in STORES) {
    out.add(store, out.pop(), out.pop(), offset(), sizeIn(STORES));
  } else if (opcode in SPLAT_LOADS) {
    const [address, to, start, size] = [out.pop(), out.result(), offset(), sizeIn(SPLAT_LOADS)];
    for (let at = 0; at < REGISTER_BYTES; at += size) out.add(load, to + at, address, start, size);
  } else if (opcode in LANE_LOADS) {
    const [vector, address, start, size] = [out.pop(), out.pop(), offset(), sizeIn(LANE_LOADS)];
    out.add(load, copyOf(vector) + code.byte() * size, address, start, size);
  } else if (opcode in LANE_STORES) {
    const [vector, address, start, size] = [out.pop(), out.pop(), offset(), sizeIn(LANE_STORES)];
    out.add(store, vector + code.byte() * size, address, start, size);
  } else if (opcode in EXTRACTIONS) {
    const [vector, size] = [out.pop(), sizeIn(EXTRACTIONS)];
    out.add(copyLane, out.result(), vector + code.byte() * size, size);
  } else if (opcode in REPLACEMENTS) {
    const [value, vector, size] = [out.pop(), out.pop(), sizeIn(REPLACEMENTS)];
    out.add(copyLane, copyOf(vector) + code.byte() * size, value, size);
  } else if (opcode === SHUFFLE) {
    const [sources, to] = [out.take(2), out.result()];
    code.bytes(REGISTER_BYTES).forEach((from, at) => {
      out.add(copyLane, to + at, sources[Math.floor(from / REGISTER_BYTES)] + (from % REGISTER_BYTES), 1);
    });
  } else if (opcode === MEMORY_FILL) {
    code.byte(); // Which memory.
    out.add(fill, ...out.take(3));
  } else {
    throw new Error(`A kernel uses opcode 0x${opcode.toString(16)}, which the interpreter lacks.`);
  }
}
