/** A file of baskets, and the flags that say how it holds them. */

import { defined } from "../data/options.js";
import { BASKET_FORMS, type BasketFile, type BasketForm } from "../io/baskets/form.js";
import { parseBasketFile } from "../io/parse.js";
import { openSeekable } from "../io/seekable.js";
import { type FileFlags, fileFlags, flag, listFlag } from "./flags.js";
import { fileOptions } from "./input.js";
import type { Session } from "./session.js";

export interface BasketFlags extends FileFlags {
  readonly form?: BasketForm;
  readonly order?: string[];
  readonly item?: string;
}

export const basketFlags = () => [
  flag("--form <name>", "how the file holds baskets").choices(BASKET_FORMS),
  listFlag("--order <column>", "a column that names the order, in a file with a row per item"),
  flag("--item <column>", "the column of items, in such a file"),
  ...fileFlags(),
];

export function readBasketFile(file: string, flags: BasketFlags, session: Session): Promise<BasketFile> {
  const { form, order, item } = flags;
  return parseBasketFile(...openSeekable(file), { ...fileOptions(flags, session), ...defined({ form, order, item }) });
}
