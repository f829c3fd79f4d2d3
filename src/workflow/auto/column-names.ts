/** What a column's name says about it. */

/** "Order no" and "index" are identifiers, but "no of rooms" and "price index" are not. */
const IDENTIFIERS = [
  /\b(id|uuid|guid|idx|rownames?|unnamed)\b|编号|序号/,
  /\b(key|no|nr|row|serial|phone|ref|(user|customer|order|product|patient|item)id)$/,
  /^(row )?index$|\b(account|customer|invoice|order|phone|row|serial|ticket) (number|num)$/,
];
const UNITS_OF_TIME = /\b(year|quarter|month|week|day|hour|age)s?\b|年|月/;
const QUANTITIES =
  /\b(amount|area|cost|distance|dose|height|income|length|mileage|population|price|salary|size|temperature|volume|weight)\b|面积|价格/;
const MOMENTS = /^(year|time|period)$|\b(date|timestamp|epoch)\b|^年份?$|日期/;

export function namesAnIdentifier(name: string): boolean {
  return IDENTIFIERS.some((pattern) => pattern.test(wordsOf(name)));
}

/** Such a column may count upwards as a row number does, and still mean something. */
export function namesAMeasurement(name: string): boolean {
  return [UNITS_OF_TIME, QUANTITIES].some((pattern) => pattern.test(wordsOf(name)));
}

/** Such a column of numbers may say when its row happened. */
export function namesAMoment(name: string): boolean {
  return MOMENTS.test(wordsOf(name));
}

/** "customerId", "CUSTOMER_ID" and "Customer id." are all "customer id". */
function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/\P{L}+/gu, " ")
    .trim();
}
