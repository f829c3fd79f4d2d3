// Each of the interpreter's operations against the engine's own, in a module that loads, operates and stores.
import { expect, test } from "vitest";
import { arithmeticOn } from "../../src/compute/kernels/interpreter/arithmetic.js";
import { interpret } from "../../src/compute/kernels/interpreter/interpret.js";
import { createMachine } from "../../src/compute/kernels/interpreter/machine.js";

const TYPES = [
  { load: [0x28], store: [0x36] },
  { load: [0x29], store: [0x37] },
  { load: [0x2a], store: [0x38] },
  { load: [0x2b], store: [0x39] },
  { load: [0xfd, 0x00], store: [0xfd, 0x0b] },
];
const RESULT_AT = 48;
const sized = (bytes) => [bytes.length, ...bytes];
const name = (text) => sized([...Buffer.from(text)]);

function moduleFor(opcode, [gives, ...takes]) {
  const low = opcode & 0xff;
  const operation = opcode < 0x100 ? [opcode] : [opcode >> 8, low, ...(low < 0x80 ? [] : [1])];
  const loads = takes.flatMap(({ load }, at) => [0x41, at * 16, ...load, 0, 0]);
  const body = [0, 0x41, RESULT_AT, ...loads, ...operation, ...gives.store, 0, 0, 0x0b];
  const sections = {
    1: [0x60, 0, 0],
    2: [...name("env"), ...name("memory"), 2, 0, 1],
    3: [0],
    7: [...name("run"), 0, 0],
    10: sized(body),
  };
  const content = Object.entries(sections).flatMap(([id, item]) => [Number(id), ...sized([1, ...item])]);
  return Uint8Array.from([0, ...Buffer.from("asm"), 1, 0, 0, 0, ...content]);
}

const signatures = (count) =>
  count === 0 ? [[]] : signatures(count - 1).flatMap((rest) => TYPES.map((type) => [type, ...rest]));

const INTEGERS = [0, 1, -1, 2, 31, 33, 64, 127, -129, 32_767, -32_768, 40_000, 2 ** 31 - 1, -(2 ** 31), 123_456_789];
const REALS = [0, -0, 0.5, -0.5, 1.5, 2.5, -2.5, -3.5, 0.1, -7.3, 3e9, -3e9, 1e-40, 1e38, Infinity, -Infinity, NaN];
const FILLS = [
  [Int32Array, INTEGERS],
  [Float32Array, REALS],
  [Float64Array, REALS],
];

/** WebAssembly leaves the bits of a computed NaN open. */
function resultOf(buffer, floats) {
  const bytes = buffer.slice(RESULT_AT, RESULT_AT + 16);
  const isNan = (View, at) => Number.isNaN(new View(bytes)[Math.floor(at / View.BYTES_PER_ELEMENT)]);
  return Array.from(new Uint8Array(bytes), (byte, at) =>
    floats.some((View) => isNan(View, at)) ? "NaN" : byte,
  ).join();
}

/** The opcodes whose results are floats. All others must agree in every bit. */
const within = (opcode, ...ranges) => ranges.some(([first, last = first]) => opcode >= first && opcode <= last);
function floatsOf(opcode) {
  if (within(opcode, [0x8b, 0x98], [0xb6], [0xfd5e], [0xfd6a], [0xfde0, 0xfde7])) return [Float32Array];
  return within(opcode, [0x99, 0xa6], [0xbb], [0xfd5f], [0xfdec, 0xfdf3]) ? [Float64Array] : [];
}

const operations = Object.entries(arithmeticOn(createMachine())).map(([opcode, found]) => ({
  opcode: Number(opcode),
  hex: Number(opcode).toString(16),
  registers: [found].flat().at(-1).length,
}));
const DIVIDE_INTEGERS = 0x6d;

test.each(operations)("0x$hex", ({ opcode, registers }) => {
  const modules = signatures(registers).map((signature) => moduleFor(opcode, signature));
  const bytes = modules.findLast((candidate) => WebAssembly.validate(candidate));
  const memory = new WebAssembly.Memory({ initial: 1 });
  const compiled = new WebAssembly.Instance(new WebAssembly.Module(bytes), { env: { memory } }).exports;
  const buffer = new ArrayBuffer(64);
  const interpreted = interpret(bytes)(buffer);
  const [actual, expected] = [[], []];
  for (const [Type, values] of FILLS) {
    for (let trial = 0; trial < values.length ** 2; trial++) {
      // Every pair of values meets in the first lane.
      const starts = [trial, Math.floor(trial / values.length), trial * 7];
      const lanes = 16 / Type.BYTES_PER_ELEMENT;
      const operands = starts.flatMap((start) =>
        Array.from({ length: lanes }, (_, lane) => values[(start + lane * 5) % values.length]),
      );
      for (const target of [buffer, memory.buffer]) new Type(target).set(operands);
      if (opcode === DIVIDE_INTEGERS && [0, -1].includes(new Int32Array(buffer)[4])) continue; // These may trap.
      compiled.run();
      interpreted.run();
      actual.push(resultOf(buffer, floatsOf(opcode)));
      expected.push(resultOf(memory.buffer, floatsOf(opcode)));
    }
  }
  expect(actual).toEqual(expected);
});
