export * from "../geometry/norms.js";
