import type { Option } from "commander";
import type { Described } from "./option-help.js";
import type { Session } from "./session.js";

export interface CommandSpec<Flags> {
  /** Its name and arguments, such as "predict <model> <file>". */
  readonly usage: string;
  readonly summary: string;
  flags(): Option[];
  /** What `--help` describes, given the value of `--algorithm`. */
  algorithm?(name?: string): readonly Described[];
  readonly run: (args: readonly string[], flags: Flags, session: Session) => Promise<void>;
}
