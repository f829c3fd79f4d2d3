import type { Machine, Operation } from "./machine.js";

/** An operation on registers; or, with none, a jump to `label` if register `a` is zero (b = 1) or is not (b = 0). */
export interface Step {
  readonly operation: Operation | undefined;
  readonly label: Label | undefined;
  readonly to: number;
  readonly a: number;
  readonly b: number;
  readonly c: number;
}

/** A place among the steps, which a forward jump learns later. */
export interface Label {
  at: number;
}

export interface Routine {
  readonly steps: readonly Step[];
  readonly parameters: readonly number[];
  readonly result: number | undefined;
  /** All its registers, which are set aside while it calls itself. */
  readonly frame: Int8Array;
  running: boolean;
}

export function call(routine: Routine, values: readonly number[], to: number | undefined, machine: Machine): void {
  const { steps, parameters, result, frame, running } = routine;
  const { copy, returned } = machine;
  const setAside = running ? frame.slice() : undefined;
  for (let at = 0; at < values.length; at++) copy(parameters[at], values[at]);
  routine.running = true;
  run(steps, machine);
  routine.running = running;
  if (result !== undefined) copy(returned, result);
  if (setAside) frame.set(setAside);
  if (to !== undefined) copy(to, returned);
}

function run(steps: readonly Step[], { i32 }: Machine): void {
  for (let next = 0; next < steps.length; ) {
    const { operation, label, to, a, b, c } = steps[next++];
    if (operation) operation(to, a, b, c);
    else if (label && (i32(a) === 0) === (b === 1)) next = label.at;
  }
}

/**
 * The steps of one function as they are written. WebAssembly keeps its values on a stack whose shape is known before
 * it runs, so the stack exists only here, as a list of the registers that will hold them.
 */
export class StepWriter {
  readonly steps: Step[] = [];
  readonly machine: Machine;
  /** The function's first register, which nothing writes to. */
  readonly zero: number;
  stack: number[] = [];

  constructor(machine: Machine) {
    this.machine = machine;
    this.zero = machine.newRegister();
  }

  add(operation: Operation, to = 0, a = 0, b = 0, c = 0): void {
    this.steps.push({ operation, label: undefined, to, a, b, c });
  }

  jump(label: Label, condition = this.zero, when: "zero" | "nonzero" = "zero"): void {
    this.steps.push({ operation: undefined, label, to: 0, a: condition, b: Number(when === "zero"), c: 0 });
  }

  /** The top `count` values, deepest first. */
  take(count: number): number[] {
    return this.stack.splice(this.stack.length - count);
  }

  pop(): number {
    return this.stack.pop() ?? this.zero;
  }

  /** A new register, put on the stack. */
  result(): number {
    const register = this.machine.newRegister();
    this.stack.push(register);
    return register;
  }

  /** Reading a variable copies nothing, so a reading still on the stack is copied before the variable can change. */
  preserve(variables: readonly number[]): void {
    this.stack = this.stack.map((register) => {
      if (!variables.includes(register)) return register;
      const kept = this.machine.newRegister();
      this.add(this.machine.copy, kept, register);
      return kept;
    });
  }
}
