/** What a column of strings in code holds. SQL drivers and forms give numbers and dates as strings. */
import { isCode, isPlainNumber, isWholeNumber, meansNoValue, parseIsoDate } from "./cells.js";
import { cellError, DataError, quote } from "./errors.js";
import { say, setting } from "./message.js";
import { isProse } from "./prose.js";
import { areCodes, countValues, type DistinctStrings, fitsButForStrays, tally } from "./strays.js";
import { sum } from "./vector.js";

/** Whole numbers in strings are the codes of a category up to this many different ones. */
export const MOST_STRING_CODES = 32;

/** "codes" are categories written in digits. `declared` says that the source has a type for whole numbers. */
export function typeOfStrings(name: string, { codes, values: written }: DistinctStrings, declared = false) {
  const values = written.map((value) => value.trim());
  const cells = { codes, values };
  const counts = countValues(cells);
  const as = (type: string) => setting("types", { [name]: type });
  const misfit = (code: number, held: string) => {
    const remedy = say`Correct it, make it null, or declare categories with ${as("category")}.`;
    return cellError(
      codes.indexOf(code),
      name,
      say`is ${quote(written[code])}, but the column holds ${held}. ${remedy}`,
    );
  };

  const numbers = tally(cells, counts, isPlainNumber, meansNoValue);
  if (fitsButForStrays(numbers)) {
    const areWhole = values.every((value) => isWholeNumber(value) || !isPlainNumber(value));
    if (areWhole && (declared || numbers.values <= MOST_STRING_CODES || areCodes(values))) return "codes";
    if (numbers.otherRows > 0) throw misfit(numbers.firstOther, "numbers");
    if (areWhole) {
      const example = quote(values.find(isWholeNumber));
      const problem = `Column ${quote(name)} holds whole numbers as strings, such as ${example}, which may be amounts or codes.`;
      throw new DataError(say`${problem} Make a Table with ${as("number")} or ${as("category")}.`, { column: name });
    }
    if (values.some(isCode)) throw misfit(values.findIndex(isCode), "decimals, not codes");
    return "number";
  }
  const dates = tally(cells, counts, (value) => !Number.isNaN(parseIsoDate(value)), meansNoValue);
  if (!fitsButForStrays(dates)) return isProse(values, sum(counts)) ? "text" : "category";
  if (dates.otherRows > 0) throw misfit(dates.firstOther, "dates");
  return "date";
}
