/** One run of a command: its notes and progress on standard error, and its result on standard output. */

import { createRequire } from "node:module";
import { basename } from "node:path";
import type { SingleBar } from "cli-progress";
import { messageOf } from "../data/errors.js";
import type { FitOptions } from "../data/learner.js";
import { type Remedy, say, type Wording } from "../data/message.js";
import type { Step } from "../data/working.js";
import { type FileContent, piecesOf, replaceFile } from "../io/replace-file.js";
import type { Block } from "../report/document.js";
import { formatBlocks, printable } from "../report/text.js";
import type { FileFlags, OutputFlags } from "./flags.js";
import { isStandardOutput } from "./outputs.js";
import { print, printJson } from "./print.js";

export interface Outcome {
  readonly title: string;
  /** Not read when only JSON is wanted, so a getter can save the work. */
  readonly blocks: readonly Block[];
  readonly json: object;
  /** Charts and the like, worked out only if a report is asked for. */
  readonly extras?: () => readonly Block[];
}

/** Work shorter than this shows no bar. */
const PROGRESS_DELAY_MS = 300;

export class Session {
  readonly flags: OutputFlags & FileFlags;
  /** They are told last, once everything else is printed and saved. */
  readonly failures: unknown[] = [];
  readonly #inputs: readonly string[];
  readonly #notes: string[] = [];
  readonly #steps: Step[] = [];
  readonly #asFlag: (remedy: Remedy) => string;
  #bar?: SingleBar;

  constructor(inputs: readonly string[], flags: OutputFlags & FileFlags, asFlag: (remedy: Remedy) => string) {
    this.#asFlag = asFlag;
    this.#inputs = inputs;
    this.flags = flags;
  }

  /** With its remedies as this command's flags. */
  worded(message: Wording): string {
    return say`${message}`.worded(this.#asFlag);
  }

  /** Says what was chosen or skipped, once. */
  readonly note = (message: Wording): void => {
    const text = this.worded(message);
    if (this.#notes.includes(text)) return;
    this.endProgress();
    this.#notes.push(text);
    process.stderr.write(`${printable(text)}\n`);
  };

  /** An `onProgress` that draws a bar, if standard error is a terminal. */
  progress(label: string): FitOptions["onProgress"] {
    this.endProgress();
    if (!process.stderr.isTTY) return undefined;
    const start = performance.now();
    return (share) => {
      if (performance.now() - start < PROGRESS_DELAY_MS) return;
      this.#bar ??= startBar(label);
      this.#bar.update(share);
    };
  }

  endProgress(): void {
    this.#bar?.stop();
    this.#bar = undefined;
  }

  /** Options for a fit that shows its progress and, with --explain, keeps its working, after `first`. */
  watch(label: string, first?: Step): Pick<FitOptions, "onProgress" | "onStep"> {
    const onStep = ({ snapshot: _, ...step }: Step) => void this.#steps.push(step);
    if (first && this.flags.explain) onStep(first);
    return { onProgress: this.progress(label), onStep: this.flags.explain ? onStep : undefined };
  }

  /** Puts the steps that `report` gives before those that were watched, if any were. */
  explainFirst(report: (onStep: (step: Step) => void) => void): void {
    const watched = this.#steps.splice(0);
    if (watched.length > 0) report((step) => this.#steps.push(step));
    for (const step of watched) this.#steps.push(step);
  }

  async finish(outcome: Outcome): Promise<void> {
    this.endProgress();
    const { title, json, extras } = outcome;
    const blocks = this.flags.json && this.flags.report === undefined ? [] : outcome.blocks;
    const steps = this.#steps;
    const working: Block[] = steps.length > 0 ? [{ type: "steps", title: "Working", steps }] : [];
    const [findings, details] = [true, false].map((wanted) =>
      blocks.filter(({ type }) => (type === "text") === wanted),
    );
    await this.writeReport(title, () => [...findings, ...this.optional("the charts", extras), ...details, ...working]);
    if (this.flags.json) await printJson({ ...json, ...(steps.length > 0 && { steps }) });
    else await print(`${formatBlocks([...working, ...blocks])}\n`);
  }

  /** What only a report needs, which must not fail a run that works without one. */
  optional(what: string, make?: () => readonly Block[]): readonly Block[] {
    try {
      return make?.() ?? [];
    } catch (error) {
      this.note(say`The report leaves out ${what}: ${messageOf(error as Error)}`);
      return [];
    }
  }

  async writeReport(title: string, blocks: () => readonly Block[]): Promise<void> {
    if (this.flags.report === undefined) return;
    // A report gets passed around, so it names files without their folders.
    const short = (text: string) => this.#inputs.reduce((so, path) => so.replaceAll(path, () => basename(path)), text);
    const { reportHtml } = await import("../report/html.js");
    const page = () => reportHtml({ title: short(title), blocks: blocks(), notes: this.#notes.map(short) });
    await this.save(this.flags.report, "the report", page);
  }

  /** Writes a file, if one was asked for, without letting its failure lose the results. True if it was written. */
  async save(path: string | undefined, what: string, content: () => FileContent): Promise<boolean> {
    return path !== undefined && this.despiteFailure(() => this.write(path, what, content()));
  }

  async despiteFailure(work: () => Promise<void>): Promise<boolean> {
    try {
      await work();
      return true;
    } catch (error) {
      this.failures.push(error);
      return false;
    }
  }

  async write(path: string, what: string, content: FileContent): Promise<void> {
    if (!isStandardOutput(path)) await replaceFile(path, content);
    else for await (const piece of piecesOf(content)) await print(piece);
    this.endProgress();
    process.stderr.write(`${printable(`Wrote ${what} to ${path}.`)}\n`);
  }
}

/** It changes none of the terminal's modes, so Ctrl-C can end the process at any moment. */
function startBar(label: string): SingleBar {
  const { SingleBar }: typeof import("cli-progress") = createRequire(import.meta.url)("cli-progress");
  const bar = new SingleBar({
    format: `${label} {bar} {percentage}%`,
    barsize: 30,
    clearOnComplete: true,
    linewrap: true,
  });
  bar.start(1, 0);
  return bar;
}
