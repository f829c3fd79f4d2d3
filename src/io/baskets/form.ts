import type { FileOptions } from "../options.js";

export const BASKET_FORMS = ["lines", "long", "lists", "onehot", "table"] as const;
export type BasketForm = (typeof BASKET_FORMS)[number];

export interface ReadBasketsOptions extends FileOptions {
  /** How the baskets are laid out in the file. */
  readonly form?: BasketForm;
  /** The columns that together name an order. In the "onehot" and "table" forms, columns that are no items. */
  readonly order?: readonly string[];
  /** The column of items in the "long" and "lists" forms. */
  readonly item?: string;
}

export interface BasketFile {
  readonly baskets: string[][];
  /** What the file calls each basket, if it names them. */
  readonly ids?: readonly string[];
}

export const PRESENT = /^(?:true|t|yes|y|x)$/i;
export const ABSENT = /^(?:false|f|no|n)$/i;
