import type { Algorithm } from "../algorithms.js";
import type { Values } from "../controls.js";
import type { Source } from "../data/sources.js";
import type { Choices, Options, Request } from "../protocol.js";

/** All that decides what is on show. It never changes, so the history can hold on to it. */
export interface Scene extends Pick<Request, "step" | "probe" | "scale"> {
  readonly algorithm: Algorithm;
  readonly source: Source;
  /** The algorithm's options that the user has set. */
  readonly values: Values;
  readonly reading: Options;
  readonly choices: Choices;
}

/** The user's file may be anything. */
export const suits = ({ input }: Source, algorithm: Algorithm) => (input ?? algorithm.input) === algorithm.input;
