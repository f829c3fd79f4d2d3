/** "customerId", "CUSTOMER_ID" and "Customer id." are all "customer id". */
export function wordsOf(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1 $2")
    .toLowerCase()
    .replace(/\P{L}+/gu, " ")
    .trim();
}
