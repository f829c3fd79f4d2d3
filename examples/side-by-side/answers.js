// A trial's answers are `{ title, heading, names, plain, library, truth }`: for each name, what each version said.
// `truth` is for predictions, and `within` for numbers that are only expected to be near each other.
import { accuracyScore, r2Score } from "orebody";
import { formatBlocks } from "../../src/report/text.ts";

/** The two versions add in different orders, and stop iterating at different points. */
const TOLERANCE = 1e-4;

function agree(a, b, within = TOLERANCE * Math.max(Math.abs(b), 0.1)) {
  if (typeof a !== "number" || typeof b !== "number") return a === b;
  return a === b || Math.abs(a - b) <= within;
}

function scoreOf(truth, answers) {
  if (typeof truth[0] !== "number") return accuracyScore(truth, answers.map(String)).toFixed(3);
  return answers.every(Number.isFinite) ? r2Score(truth, answers).toFixed(3) : "undefined";
}

export function formatAnswers({ title, heading, names, plain, library, truth, within }, shown) {
  const all = [...names.keys()];
  const same = all.filter((at) => agree(plain[at], library[at], within));
  const different = all.filter((at) => !agree(plain[at], library[at], within));
  const rows = [...different, ...same].slice(0, shown).map((at, place) => {
    const answers = [plain[at], library[at]].map((answer) => answer ?? "none");
    return [names[at], ...answers, ...(truth ? [truth[at]] : []), place < different.length ? "differs" : ""];
  });
  const columns = [heading, "from scratch", "library", ...(truth ? ["truth"] : []), ""];
  const lines = [`They agree on ${same.length} of ${all.length}.`];
  if (truth) {
    const score = typeof truth[0] === "number" ? "R²" : "Accuracy";
    lines.push(`${score}: ${scoreOf(truth, plain)} from scratch, ${scoreOf(truth, [...library])} by the library.`);
  }
  return `${formatBlocks([{ type: "table", title, columns, rows }])}\n\n${lines.join("\n")}`;
}
