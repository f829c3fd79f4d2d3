/** Colours that show on a light page and a dark one alike. */

/** Okabe and Ito's colours, which colour-blind readers can tell apart, and then a few more. */
const PALETTE = [
  "#0072b2",
  "#e69f00",
  "#009e73",
  "#cc79a7",
  "#d55e00",
  "#56b4e9",
  "#8d62ad",
  "#8c6d31",
  "#a6b800",
  "#3f8f9b",
];
const GOLDEN_ANGLE = 137.5;

export const NOISE_COLOUR = "#9aa1aa";
export const RULE_COLOUR = "#8a939e";
/** These three follow the page's theme. */
export const INK = "currentColor";
export const FAINT_INK = "var(--faint)";
export const BACKGROUND = "var(--paper)";
export const FONT = "system-ui, sans-serif";
/** For text that may lie over lines or points. */
export const HALO = { fill: INK, stroke: BACKGROUND, strokeWidth: 4 };
/** For amounts. The scheme's darkest part would be lost on a dark page. */
export const SHADES = { type: "linear", scheme: "viridis", range: [0.15, 0.95], clamp: true } as const;

export function colourOf(group: number): string {
  return PALETTE[group] ?? `hsl(${Math.round((group * GOLDEN_ANGLE) % 360)}, 55%, ${44 + 8 * (group % 3)}%)`;
}
