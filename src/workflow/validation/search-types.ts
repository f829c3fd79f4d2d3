/** Types that let the compiler check a search against its learner. */
import type { Fitted, Learner } from "../../data/learner.js";

export type SearchedModel<S> =
  (S extends (params: never) => infer Made ? Made : S) extends Learner<infer M extends Fitted> ? M : Fitted;

/** The options of the learner that predicts. Any name passes where they are not known. */
type OptionName<S> = S extends { readonly options: infer Options }
  ? Options extends { readonly steps: readonly [...unknown[], infer Last] }
    ? OptionName<Last>
    : Options extends { readonly learner: infer Inner }
      ? OptionName<Inner>
      : [keyof Options] extends [never]
        ? string
        : keyof Options
  : string;

/** Matches a grid, or a list of grids, only if the learner has each option. A name with a dot is checked when it runs. */
export type KnownOptions<S, Space> = Space extends readonly (infer Each)[]
  ? readonly KnownOptions<S, Each>[]
  : string extends keyof Space
    ? unknown
    : { readonly [Name in keyof Space]: Name extends OptionName<S> | `${string}.${string}` ? unknown : never };
