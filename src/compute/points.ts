export * from "./geometry/points.js";
