/** What a column of strings in code holds. SQL drivers and forms give numbers and dates as strings. */
import { isCode, isPlainNumber, isWholeNumber, meansNoValue, parseIsoDate } from "./cells.js";
import { cellError, DataError, quote } from "./errors.js";
import { say, setting } from "./message.js";
import { isProse } from "./prose.js";
import { areCodes, countValues, type DistinctStrings, fitsButForStrays, type Tally, tally } from "./strays.js";
import { sum } from "./vector.js";

/** Up to this many different whole numbers may be classes or codes. More are a quantity. */
export const FEW_NUMBERS = 12;
/** Whole numbers in strings are the codes of a category up to this many different ones. */
const MOST_STRING_CODES = 32;
/** A product has at most about this many versions in use, where amounts run to hundreds. */
const MOST_VERSIONS = 50;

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
    const digits = values.filter(isPlainNumber);
    const areWhole = digits.every(isWholeNumber);
    const areWholeCodes = areWhole && (declared || numbers.values <= MOST_STRING_CODES || areCodes(values));
    if (areWholeCodes || areVersions(digits, numbers)) return "codes";
    if (numbers.otherRows > 0) throw misfit(numbers.firstOther, "numbers");
    if (areWhole) {
      const problem = `Column ${quote(name)} holds whole numbers as strings, such as ${quote(digits[0])}, which may be amounts or codes.`;
      const remedy = say`Make a Table with ${as("number")} or ${as("category")}. If it is no feature, leave it out of the rows.`;
      throw new DataError(say`${problem} ${remedy}`, { column: name });
    }
    if (values.some(isCode)) throw misfit(values.findIndex(isCode), "decimals, not codes");
    return "number";
  }
  const dates = tally(cells, counts, (value) => !Number.isNaN(parseIsoDate(value)), meansNoValue);
  if (!fitsButForStrays(dates)) return isProse(values, sum(counts)) ? "text" : "category";
  if (dates.otherRows > 0) throw misfit(dates.firstOther, "dates");
  return "date";
}

/** As numbers, 1.1 and 1.10 would be one. Zero proves nothing: SQL's `coalesce` writes 0 beside 0.00. */
function areVersions(digits: readonly string[], { values, rows }: Tally): boolean {
  if (values > (2 * values <= rows ? MOST_VERSIONS : FEW_NUMBERS)) return false;
  const numbers = [...new Set(digits)].map(Number).filter((number) => number !== 0);
  return new Set(numbers).size < numbers.length;
}
