/** Turns the body of a function into steps: its blocks become jumps, and its variables registers. */
import type { Arithmetic } from "./arithmetic.js";
import type { Machine } from "./machine.js";
import type { Reader } from "./reader.js";
import { call, type Label, type Routine, StepWriter } from "./steps.js";
import { writeValue } from "./values.js";

/** The types of a function's parameters and result. */
export interface Signature {
  readonly takes: Uint8Array;
  readonly gives: Uint8Array;
}

export interface Scope {
  readonly machine: Machine;
  readonly arithmetic: Arithmetic;
  readonly globals: readonly number[];
  readonly signatures: readonly Signature[];
  /** Complete only once every function is translated. */
  readonly routines: readonly Routine[];
}

interface Block {
  /** Where a branch to it goes: the start of a loop, the end of any other. */
  readonly label: Label;
  readonly isLoop: boolean;
  readonly result: number | undefined;
  /** The stack outside it, which it cannot touch. */
  readonly outside: number[];
  /** Where an `if` goes when its condition fails, until its `else` is met. */
  otherwise?: Label;
}

const UNREACHABLE = 0x00;
const BLOCK = 0x02;
const LOOP = 0x03;
const IF = 0x04;
const ELSE = 0x05;
const END = 0x0b;
const BRANCH = 0x0c;
const BRANCH_IF = 0x0d;
const RETURN = 0x0f;
const CALL = 0x10;
const DROP = 0x1a;
const LOCAL_GET = 0x20;
const LOCAL_SET = 0x21;
const LOCAL_TEE = 0x22;
const GLOBAL_GET = 0x23;
const GLOBAL_SET = 0x24;
/** From here up, a byte is the first part of an opcode. */
const FIRST_PREFIX = 0xfc;
const NO_RESULT = 0x40;

export function translate(code: Reader, { takes, gives }: Signature, scope: Scope): Routine {
  const { machine, globals } = scope;
  const { copy, newRegister } = machine;
  const out = new StepWriter(machine);
  const parameters = Array.from(takes, newRegister);
  const declared = code
    .list(() => [code.unsigned(), code.byte()])
    .flatMap(([length]) => Array.from({ length }, newRegister));
  for (const local of declared) out.add(copy, local, out.zero);
  const locals = [...parameters, ...declared];
  const blocks: Block[] = [];

  const open = (isLoop: boolean, yields: boolean, otherwise?: Label) => {
    out.preserve(locals);
    const result = yields ? newRegister() : undefined;
    blocks.unshift({ label: { at: out.steps.length }, isLoop, result, outside: out.stack, otherwise });
    out.stack = [];
  };
  const deliver = ({ result }: Block) => {
    if (result !== undefined) out.add(copy, result, out.stack.at(-1) ?? out.zero);
  };
  const branch = (block: Block, condition?: number) => {
    if (!block.isLoop) deliver(block);
    out.jump(block.label, condition, condition === undefined ? "zero" : "nonzero");
  };
  const startOtherwise = (block: Block) => {
    if (block.otherwise) block.otherwise.at = out.steps.length;
    block.otherwise = undefined;
  };

  open(false, gives.length > 0);
  const [body] = blocks;
  while (blocks.length > 0) {
    const first = code.byte();
    const opcode = first < FIRST_PREFIX ? first : (first << 8) + code.unsigned();
    const [block] = blocks;
    switch (opcode) {
      case BLOCK:
      case LOOP:
        open(opcode === LOOP, code.byte() !== NO_RESULT);
        break;
      case IF: {
        const [condition, otherwise] = [out.pop(), { at: 0 }];
        open(false, code.byte() !== NO_RESULT, otherwise);
        out.jump(otherwise, condition);
        break;
      }
      case ELSE:
        branch(block);
        startOtherwise(block);
        out.stack = [];
        break;
      case END:
        deliver(block);
        startOtherwise(block);
        if (!block.isLoop) block.label.at = out.steps.length;
        out.stack = block.result === undefined ? block.outside : [...block.outside, block.result];
        blocks.shift();
        break;
      case BRANCH:
      case BRANCH_IF:
        branch(blocks[code.unsigned()], opcode === BRANCH_IF ? out.pop() : undefined);
        break;
      case RETURN:
        branch(body);
        break;
      case CALL: {
        const index = code.unsigned();
        const callee = scope.signatures[index];
        out.preserve(parameters); // A call to itself sets them.
        const values = out.take(callee.takes.length);
        const to = callee.gives.length > 0 ? out.result() : undefined;
        out.add(() => call(scope.routines[index], values, to, machine));
        break;
      }
      case DROP:
        out.pop();
        break;
      case LOCAL_GET:
        out.stack.push(locals[code.unsigned()]);
        break;
      case LOCAL_SET:
      case LOCAL_TEE: {
        const [local, value] = [locals[code.unsigned()], out.pop()];
        out.preserve([local]);
        out.add(copy, local, value);
        if (opcode === LOCAL_TEE) out.stack.push(local);
        break;
      }
      case GLOBAL_GET:
        out.add(copy, out.result(), globals[code.unsigned()]);
        break;
      case GLOBAL_SET:
        out.add(copy, globals[code.unsigned()], out.pop());
        break;
      case UNREACHABLE: // The compiler puts one after a loop that never falls through.
        break;
      default:
        writeValue(opcode, code, out, scope.arithmetic);
    }
  }
  const frame = machine.bytes.subarray(out.zero, newRegister());
  return { steps: out.steps, parameters, result: body.result, frame, running: false };
}
