import type { Figure } from "./working.js";

const DECIMALS = 3;

/** The share of a sum that its rounding errors stay below. */
const NOISE = 1e-11;

/** The whole number that a figure would be but for rounding errors, if it was worked out from figures near `scale`. */
export function withoutNoise(figure: number, scale = 1): number {
  const whole = Math.round(figure) + 0;
  return Math.abs(figure - whole) <= NOISE * scale ? whole : figure;
}

/** Three decimals, as in a textbook, and three significant digits for what is smaller than that would show. */
export function figureText(figure: Figure): string {
  return digitsText(figure, 0.01);
}

function digitsText(figure: Figure, small: number): string {
  if (typeof figure !== "number") return figure === null ? "" : String(figure);
  if (Number.isSafeInteger(figure) || !Number.isFinite(figure)) return String(figure);
  const size = Math.abs(figure);
  if (size >= 1e15 || size < 1e-4) return figure.toExponential(2);
  if (size < small) return figure.toPrecision(3);
  return figure.toFixed(size < 1000 ? DECIMALS : 1);
}

/** A column's figures, all with the decimals that suit its largest, so that the points line up. */
export function columnTexts(figures: readonly Figure[]): string[] {
  const sizes = figures.flatMap((figure) =>
    typeof figure === "number" && Number.isFinite(figure) ? [Math.abs(figure)] : [],
  );
  const largest = sizes.reduce((most, size) => Math.max(most, size), 0);
  if (sizes.every(Number.isInteger) || largest >= 1e15 || largest < 1e-4) return figures.map(figureText);
  const decimals = sizes.every((size) => size >= 100) ? 1 : Math.max(DECIMALS, 1 - Math.floor(Math.log10(largest)));
  const wouldVanish = (figure: number) => figure !== 0 && Math.abs(figure) < 10 ** -decimals / 2;
  return figures.map((figure) =>
    typeof figure === "number" && !wouldVanish(figure) ? figure.toFixed(decimals) : figureText(figure),
  );
}

/** Three significant digits below 1, since a factor's error carries into the product. */
export function factorTexts(figures: readonly Figure[]): string[] {
  return figures.map((figure) => digitsText(figure, 1));
}

export function isNumericColumn(figures: readonly Figure[]): boolean {
  return (
    figures.some((figure) => typeof figure === "number") &&
    figures.every((figure) => typeof figure === "number" || !figure)
  );
}

/** "1 row" or "1,200 rows". */
export function counted(amount: number, noun: string, plural = `${noun}s`): string {
  const digits = amount < 1000 ? amount : String(amount).replace(/(?<!\..*)\B(?=(\d{3})+\b)/g, ","); // Intl takes 20 ms to load.
  return `${digits} ${amount === 1 ? noun : plural}`;
}
