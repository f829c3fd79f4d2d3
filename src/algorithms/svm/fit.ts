/** The steps that `svm` and `svmRegressor` share: settle the kernel, solve, and keep only the support vectors. */
import { dot } from "../../compute/linalg/rows.js";
import { type Points, takePoints } from "../../compute/points.js";
import type { FitOptions } from "../../data/learner.js";
import { inputSchema } from "../../data/narrowing.js";
import type { Schema } from "../../data/schema.js";
import { ignoresOrigin, resolveKernel, type SvmKernel } from "./kernel/kernels.js";
import { type Machine, type MachineSet, weightsOf } from "./machines.js";
import { momentsOf } from "./moments.js";
import type { SmoSettings } from "./options.js";
import { distantOrigin, shifted } from "./origin.js";
import type { Sigmoid } from "./probability.js";
import { type Training, train } from "./solver/training.js";
import { observe, type Story } from "./working.js";

export interface Assignment extends Omit<Training, "kernel" | "stop" | "cacheBytes"> {
  readonly schema: Schema;
  readonly sampleWeights?: Float64Array;
}

/** A column whose mean is this many deviations from 0 is centred while solving. At most a fifth of it is zeros. */
const DISTANT = 2;
/** The default limit on a machine's steps. Only badly scaled problems come near it. */
const MAX_STEPS = 10_000_000;
const MAX_STEPS_PER_ROW = 100_000;
const MEGABYTE = 2 ** 20;

export function fitMachines(
  { schema, sampleWeights, ...assignment }: Assignment,
  settings: SmoSettings,
  fitOptions: FitOptions | undefined,
  story: Story,
): MachineSet & { readonly sigmoids?: Sigmoid[] } {
  const { points, groups } = assignment;
  const moments = momentsOf(points, sampleWeights);
  const kernel = resolveKernel(settings, moments, inputSchema(schema).width);
  const origin = ignoresOrigin(kernel) ? distantOrigin(moments, DISTANT) : undefined;
  const { tol, shrinking, cacheSize, maxIter = Math.min(MAX_STEPS, MAX_STEPS_PER_ROW * points.rows) } = settings;
  const training = {
    ...assignment,
    points: shifted(points, origin),
    kernel,
    stop: { tol, maxIter, shrinking },
    cacheBytes: cacheSize * MEGABYTE,
  };
  const assemble = (machines: readonly Machine[]) => fromOrigin(machineSet(points, groups, kernel, machines), origin);
  const { machines, sigmoids } = train(training, observe(training, fitOptions ?? {}, story, assemble));
  return { ...assemble(machines), sigmoids };
}

/** Stores each support vector once, grouped by class, and points the machines at them. */
function machineSet(
  points: Points,
  groups: readonly Int32Array[],
  kernel: SvmKernel,
  machines: readonly Machine[],
): MachineSet {
  const isUsed = new Uint8Array(points.rows);
  for (const { support } of machines) for (let at = 0; at < support.length; at++) isUsed[support[at]] = 1;
  const positions = new Int32Array(points.rows);
  const support: number[] = [];
  for (const group of groups) for (const row of group) if (isUsed[row]) positions[row] = support.push(row) - 1;
  return {
    kernel,
    supportVectors: takePoints(points, support),
    support: new Int32Array(support),
    machines: machines.map((machine) => ({ ...machine, support: machine.support.map((row) => positions[row]) })),
  };
}

/** w·(x - origin) + b is w·x + (b - w·origin). The RBF kernel never sees the origin. */
function fromOrigin(set: MachineSet, origin: Float64Array | undefined): MachineSet {
  if (!origin || set.kernel.type !== "linear") return set;
  const { cols, data } = weightsOf(set);
  const machines = set.machines.map((machine, at) => {
    return { ...machine, intercept: machine.intercept - dot(origin, data.subarray(at * cols)) };
  });
  return { ...set, machines };
}
