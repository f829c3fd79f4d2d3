/**
 * Turns the body of a function into steps on registers. WebAssembly keeps its values on a stack whose shape is known
 * before it runs, so the stack exists only here, as a list of the registers that will hold them.
 */
import type { Operation } from "./machine.js";
import type { Reader } from "./reader.js";
import { type Processor, type StepWriter, writeValue } from "./values.js";

/** Takes the registers of its arguments, and leaves any result in the machine's `returned`. */
export type Routine = (values: readonly number[]) => void;

export interface Scope extends Processor {
  readonly globals: readonly number[];
  /** The types of each function's parameters and result. */
  readonly signatures: readonly { readonly takes: Uint8Array; readonly gives: Uint8Array }[];
  /** Complete only once every function is translated. */
  readonly routines: readonly Routine[];
}

/** A block is known by its register, where it leaves its result if it has one. */
type Block = number;
type Steps = { operation: Operation; to: number; a: number; b: number; c: number }[];

const CONTROL = { unreachable: 0x00, block: 0x02, loop: 0x03, if: 0x04, else: 0x05, end: 0x0b };
const JUMP = { branch: 0x0c, branchIf: 0x0d, return: 0x0f, call: 0x10 };
const MOVE = { drop: 0x1a, getLocal: 0x20, setLocal: 0x21, teeLocal: 0x22, getGlobal: 0x23, setGlobal: 0x24 };
/** From here up, a byte is the first part of an opcode. */
const FIRST_PREFIX = 0xfc;
const NO_RESULT = 0x40;
const NO_BLOCK = -1;

export function translate(code: Reader, index: number, scope: Scope): Routine {
  const { machine, globals, signatures, routines } = scope;
  const { copy, newRegister, returned, i32 } = machine;
  /** The first of its registers, which nothing writes to. */
  const zero = newRegister();
  const parameters = Array.from(signatures[index].takes, newRegister);
  const declared = code
    .list(() => [code.unsigned(), code.byte()])
    .flatMap(([length]) => Array.from({ length }, newRegister));
  const locals = [...parameters, ...declared];
  /** Where a branch is going, while the blocks inside that one are left. */
  let target = NO_BLOCK;

  /** Returns whether they ended by a branch to their own block, which starts a loop again and ends any other. */
  function run(steps: Steps, block: Block): boolean {
    for (let next = 0; next < steps.length && target === NO_BLOCK; next++) {
      const { operation, to, a, b, c } = steps[next];
      operation(to, a, b, c);
    }
    if (target !== block) return false;
    target = NO_BLOCK;
    return true;
  }

  const branchIf: Operation = (block, value, condition) => {
    if (i32(condition) === 0) return;
    copy(block, value);
    target = block;
  };
  const always = newRegister();
  machine.setI32(always, 1);

  /** Reads the first of these nested blocks to its end. Returns its steps and then, if it has one, its `else`'s. */
  function readBlock(blocks: readonly Block[]): Steps[] {
    const [steps, stack]: [Steps, number[]] = [[], []];
    const add: StepWriter["add"] = (operation, to = 0, a = 0, b = 0, c = 0) => steps.push({ operation, to, a, b, c });
    const take = (count: number) => stack.splice(stack.length - count);
    const pop = () => stack.pop() ?? returned;
    const result = () => stack[stack.push(newRegister()) - 1];
    /** Reading a variable copies nothing, so a reading still on the stack is copied before the variable can change. */
    const preserve = (variables: readonly number[]) => {
      for (const read of take(stack.length)) variables.includes(read) ? add(copy, result(), read) : stack.push(read);
    };

    for (;;) {
      const first = code.byte();
      const opcode = first < FIRST_PREFIX ? first : (first << 8) + code.unsigned();
      if (opcode === CONTROL.end || opcode === CONTROL.else) {
        if (stack.length > 0) add(copy, blocks[0], pop());
        return opcode === CONTROL.else ? [steps, ...readBlock(blocks)] : [steps];
      }
      if (opcode === CONTROL.block || opcode === CONTROL.loop || opcode === CONTROL.if) {
        const condition = opcode === CONTROL.if ? pop() : always;
        preserve(locals);
        const block = code.byte() === NO_RESULT ? newRegister() : result();
        const [body, otherwise = []] = readBlock([block, ...blocks]);
        add(() => {
          while (run(i32(condition) ? body : otherwise, block) && opcode === CONTROL.loop);
        });
      } else if (opcode === JUMP.branch || opcode === JUMP.branchIf || opcode === JUMP.return) {
        const block = opcode === JUMP.return ? returned : blocks[code.unsigned()];
        const condition = opcode === JUMP.branchIf ? pop() : always;
        add(branchIf, block, stack.at(-1) ?? block, condition);
      } else if (opcode === JUMP.call) {
        const callee = code.unsigned();
        preserve(parameters); // A call to itself sets them.
        const values = take(signatures[callee].takes.length);
        add(() => routines[callee](values));
        if (signatures[callee].gives.length > 0) add(copy, result(), returned);
      } else if (opcode === MOVE.setLocal || opcode === MOVE.teeLocal) {
        const [local, value] = [locals[code.unsigned()], pop()];
        preserve([local]);
        add(copy, local, value);
        if (opcode === MOVE.teeLocal) stack.push(local);
      } else if (opcode === MOVE.getLocal) stack.push(locals[code.unsigned()]);
      else if (opcode === MOVE.getGlobal) add(copy, result(), globals[code.unsigned()]);
      else if (opcode === MOVE.setGlobal) add(copy, globals[code.unsigned()], pop());
      else if (opcode === MOVE.drop) pop();
      // The compiler puts an `unreachable` after a loop that never falls through.
      else if (opcode !== CONTROL.unreachable) writeValue(opcode, code, { add, take, pop, result }, scope);
    }
  }

  const [body] = readBlock([returned]);
  const frame = machine.bytes.subarray(zero, newRegister());
  let calls = 0;
  return (values) => {
    // A function's registers are set aside while it calls itself.
    const setAside = calls++ > 0 ? frame.slice() : undefined;
    for (let at = 0; at < values.length; at++) copy(parameters[at], values[at]);
    for (let at = 0; at < declared.length; at++) copy(declared[at], zero);
    run(body, returned);
    calls--;
    if (setAside) frame.set(setAside);
  };
}
