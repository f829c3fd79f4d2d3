/**
 * Runs a kernel where WebAssembly may not be compiled: on edge runtimes, and in pages with a strict content security
 * policy. It reads the kernel's own bytes, so no logic is written twice and the answers are the same to the bit.
 */
import { arithmeticOn } from "./arithmetic.js";
import { createMachine, type Machine, REGISTER_BYTES } from "./machine.js";
import { Reader } from "./reader.js";
import { type Routine, translate } from "./translate.js";
import type { Processor } from "./values.js";

type Functions = Record<string, ((...values: number[]) => number | undefined) | { value: number }>;

const SECTIONS = { types: 1, imports: 2, functions: 3, globals: 6, exports: 7, code: 10 };
const HEADER_BYTES = 8;
const EXPORTED_FUNCTION = 0;
const EXPORTED_GLOBAL = 3;
const F32 = 0x7d;
const F64 = 0x7c;

/** One for all kernels, so that V8 can treat its arrays as constants. */
let shared: Processor | undefined;

/** Returns what makes an instance of the kernel, with a given memory. */
export function interpret(bytes: Uint8Array): (memory: ArrayBuffer) => Functions {
  const machine = shared?.machine ?? createMachine();
  shared ??= { machine, arithmetic: arithmeticOn(machine) };
  const section = sectionsOf(bytes);
  const types = section("types", (from) => ({ form: from.byte(), takes: from.sized(), gives: from.sized() }));
  const signatures = section("functions", (from) => types[from.unsigned()]);
  const bodies = section("code", (from) => from.sized());
  const globals = section("globals", (from) => newGlobal(from, machine));
  const exports = section("exports", (from) => ({ name: from.sized(), kind: from.byte(), index: from.unsigned() }));

  const routines: Routine[] = [];
  const scope = { ...shared, globals, signatures, routines };
  routines.push(...bodies.map((body, index) => translate(new Reader(body), index, scope)));
  const entries = exports.filter(({ kind }) => kind === EXPORTED_FUNCTION || kind === EXPORTED_GLOBAL);
  const inbox = Array.from({ length: Math.max(...signatures.map(({ takes }) => takes.length)) }, machine.newRegister);

  // The globals' registers lie side by side. Each instance puts its own values there for the length of a call.
  const [firstGlobal = 0] = globals;
  const liveGlobals = machine.bytes.subarray(firstGlobal, firstGlobal + globals.length * REGISTER_BYTES);
  const initialGlobals = liveGlobals.slice();
  const { returned, i32, f32, f64, setI32, setF32, setF64 } = machine;

  return (buffer) => {
    const [memory, ownGlobals] = [new DataView(buffer), initialGlobals.slice()];
    const call = (index: number, ...values: number[]) => {
      const { takes, gives } = signatures[index];
      for (const [at, type] of takes.entries())
        (type === F64 ? setF64 : type === F32 ? setF32 : setI32)(inbox[at], values[at]);
      liveGlobals.set(ownGlobals);
      machine.useMemory(memory);
      routines[index](inbox.slice(0, takes.length));
      machine.useMemory();
      ownGlobals.set(liveGlobals);
      return gives.length === 0 ? undefined : (gives[0] === F64 ? f64 : gives[0] === F32 ? f32 : i32)(returned);
    };
    const addressAt = (index: number) => ({
      set value(address: number) {
        new Int32Array(ownGlobals.buffer, index * REGISTER_BYTES)[0] = address;
      },
    });
    const exported = (kind: number, index: number) =>
      kind === EXPORTED_GLOBAL ? addressAt(index) : call.bind(null, index);
    return Object.fromEntries(
      entries.map(({ name, kind, index }) => [String.fromCharCode(...name), exported(kind, index)]),
    );
  };
}

/** Returns what reads the list in a section. */
function sectionsOf(bytes: Uint8Array) {
  const sections = new Map<number, Reader>();
  for (const file = new Reader(bytes.subarray(HEADER_BYTES)); !file.done; ) {
    const id = file.byte();
    if (!Object.values(SECTIONS).includes(id))
      throw new Error(`A kernel has section ${id}, which the interpreter lacks.`);
    sections.set(id, new Reader(file.sized()));
  }
  return <Item>(name: keyof typeof SECTIONS, read: (from: Reader) => Item): Item[] => {
    const from = sections.get(SECTIONS[name]);
    return from?.list(() => read(from)) ?? [];
  };
}

/** A global is its type, whether it can change, and a constant with an opcode before and after it. */
function newGlobal(from: Reader, machine: Machine): number {
  const [register, [type]] = [machine.newRegister(), from.bytes(3)];
  if (type === F64 || type === F32) machine.bytes.set(from.bytes(type === F64 ? 8 : 4), register);
  else machine.setI64(register, from.signed());
  from.byte();
  return register;
}
