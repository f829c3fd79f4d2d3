/** What a saved SVM must hold. */
import * as v from "valibot";
import { type ModelFormat, modelFormat } from "../../data/model.js";
import { savedNarrowable } from "../../data/saved-narrowing.js";
import {
  allWithin,
  savedClasses,
  savedCount,
  savedFloats,
  savedInts,
  savedMatrix,
  savedNumber,
  savedSparse,
} from "../../data/saved-parts.js";
import { isSparse } from "../../data/sparse.js";
import { classifierEntries, PLANES_MISMATCH, withPlanes } from "../linear/format.js";
import type { KernelModelState } from "./kernel-model.js";
import { MAX_DEGREE } from "./kernels.js";
import { LinearSvmModel } from "./linear-model.js";
import { SvmModel, SvmRegressorModel } from "./model.js";
import { kernelType } from "./options.js";

export function formats(): ModelFormat[] {
  return [
    modelFormat("svm", classifierState(), (state) => new SvmModel(state)),
    modelFormat("svmRegressor", regressorState(), (state) => new SvmRegressorModel(state)),
    modelFormat("linearSvm", linearState(), (state) => new LinearSvmModel(state)),
  ];
}

const notNegative = () => v.pipe(savedNumber, v.minValue(0));
const savedSigmoids = () => v.optional(v.array(v.strictObject({ slope: notNegative(), offset: savedNumber })));

function machineEntries() {
  const kernel = v.strictObject({
    type: kernelType(),
    gamma: v.pipe(savedNumber, v.gtValue(0)),
    degree: v.pipe(savedCount, v.maxValue(MAX_DEGREE)),
    coef0: savedNumber,
  });
  const machine = v.strictObject({
    support: savedInts,
    dualCoef: savedFloats,
    intercept: savedNumber,
    squaredNorm: notNegative(),
    nIter: savedCount,
    converged: v.boolean(),
  });
  const supportVectors = v.union([savedSparse, savedMatrix]);
  return { kernel, supportVectors, support: savedInts, machines: v.array(machine) };
}

const MISMATCH = "the machines do not match the support vectors";

function machinesAddUp({ schema, kernel, supportVectors, support, machines }: KernelModelState): boolean {
  const { rows, cols } = supportVectors;
  if (typeof kernel.type === "function" && isSparse(supportVectors)) return false;
  const isSound = machines.every(
    (one) => one.support.length === one.dualCoef.length && allWithin(one.support, 0, rows),
  );
  return isSound && cols === schema.width && cols > 0 && rows === support.length;
}

function classifierState() {
  return v.pipe(
    v.strictObject({
      schema: savedNarrowable({ withRest: true }),
      classes: savedClasses,
      fitted: savedInts,
      ...machineEntries(),
      sigmoids: savedSigmoids(),
    }),
    v.check((state) => machinesAddUp(state), MISMATCH),
    v.check(
      ({ classes, fitted }) =>
        fitted.length > 0 && fitted.every((code, at) => code > (fitted[at - 1] ?? -1) && code < classes.length),
      "the fitted classes are not among the classes, in order",
    ),
    v.check(
      ({ fitted: { length }, machines, sigmoids = machines }) =>
        machines.length === (length * (length - 1)) / 2 && sigmoids.length === machines.length,
      "each pair of classes needs one machine",
    ),
  );
}

function regressorState() {
  return v.pipe(
    v.strictObject({ schema: savedNarrowable({ withRest: true }), epsilon: notNegative(), ...machineEntries() }),
    v.check((state) => state.machines.length === 1 && machinesAddUp(state), MISMATCH),
  );
}

function linearState() {
  return v.pipe(
    withPlanes(v.strictObject({ ...classifierEntries(), sigmoids: savedSigmoids() })),
    v.check(({ intercept, sigmoids = intercept }) => sigmoids.length === intercept.length, PLANES_MISMATCH),
  );
}
