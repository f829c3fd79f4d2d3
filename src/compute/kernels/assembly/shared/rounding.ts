/** Adding 1.5 × 2⁵² rounds a double to a whole number, which then sits in its low bits. */
export const ROUNDER: f64 = 6755399441055744;
