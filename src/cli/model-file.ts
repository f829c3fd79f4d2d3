/** The command's model file: what `loadModel` reads, with a record of the training file beside it. */

import { existsSync } from "node:fs";
import { extname } from "node:path";
import * as v from "valibot";
import { LimitError } from "../data/errors.js";
import type { Fitted } from "../data/learner.js";
import type { Model } from "../data/model.js";
import { BINARY_EXTENSION, modelContent, readModelAndRemarks } from "../io/model-files.js";
import { numberingStep } from "../workflow/auto/numbering.js";
import type { Part } from "../workflow/auto/part.js";
import type { Problem } from "../workflow/auto/problem.js";
import type { Session } from "./session.js";

const trainingFile = () =>
  v.object({
    columns: v.array(v.string()),
    target: v.optional(v.string()),
    missing: v.optional(v.array(v.string())),
    defaultMissing: v.optional(v.boolean()),
    /** A schema keeps only a decimal comma, so that plain numbers give one model from any source. */
    decimal: v.optional(v.literal(".")),
    /** How the training rows are numbered, if not as in the file. */
    numbering: v.optional(v.string()),
  });

export type TrainedOn = v.InferOutput<ReturnType<typeof trainingFile>>;

export interface ModelFile {
  readonly model: Fitted & Model;
  /** Absent if the library saved the model. */
  readonly trainedOn?: TrainedOn;
}

export function trainedOnOf({ table }: Part, target: string | undefined, session: Session): TrainedOn {
  const { missing, defaultMissing } = session.flags;
  const decimal = table.columns.some((column) => column.decimal === ".") ? "." : undefined;
  return { columns: [...table.names], target, missing: missing && [...missing], defaultMissing, decimal };
}

export async function saveModelFile(
  path: string | undefined,
  model: Fitted,
  part: Part,
  problem: Problem | undefined,
  session: Session,
): Promise<void> {
  if (path === undefined) return;
  const trainedOn = {
    ...trainedOnOf(part, problem?.target, session),
    numbering: problem && numberingStep(problem)?.title,
  };
  const write = (name: string) => session.write(name, "the model", modelContent(name, model, { trainedOn }));
  await session.despiteFailure(async () => {
    try {
      await write(path);
    } catch (error) {
      if (!(error instanceof LimitError)) throw error;
      const binary = unusedName(path.slice(0, path.length - extname(path).length), BINARY_EXTENSION);
      const stale = existsSync(path) ? ` ${path} is as it was, and does not hold this model.` : "";
      session.note(`The model is too large for JSON, so it goes to ${binary}, in the binary form.${stale}`);
      await write(binary);
    }
  });
}

function unusedName(stem: string, extension: string, copy = 1): string {
  const name = `${stem}${copy > 1 ? `-${copy}` : ""}${extension}`;
  return existsSync(name) ? unusedName(stem, extension, copy + 1) : name;
}

export async function readModelFile(path: string): Promise<ModelFile> {
  const { model, remarks } = await readModelAndRemarks<ModelFile["model"]>(path);
  const parsed = v.safeParse(v.object({ trainedOn: trainingFile() }), remarks);
  return { model, trainedOn: parsed.success ? parsed.output.trainedOn : undefined };
}
