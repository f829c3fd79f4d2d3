/**
 * Everything that is guessed about a file is guessed in this folder, by pure functions from a sample and the user's
 * options to a finding. They read and tell nothing. The readers take what was found and guess nothing themselves.
 */
import type { Wording } from "../../data/message.js";

/** What the sample shows, with notes for the user; or why it cannot be read without being told more. */
export type Finding<T> =
  { readonly found: T; readonly notes?: readonly Wording[] } | { readonly problem: Wording; readonly line?: number };
