export { type C45Model, c45 } from "./learner.js";
export { parts } from "./parts.js";
