// The reference's pages, in Markdown. What several exports share is said once on a page.
import { dirname } from "node:path";
import { readExports } from "./exports.js";
import { addSchemas } from "./schemas.js";

const within =
  (pattern) =>
  ({ file }) =>
    pattern.test(file);
const from =
  (name) =>
  ({ entry }) =>
    entry === name;

/** An export goes on the last page that takes it. `tasks` are those of the learners in its folder. */
const SUBJECTS = [
  ["data", "Data, models and errors", () => true],
  ["unsupervised", "Clusters, components, outliers, rules and graphs", within(/algorithms\/|geometry|neighbours/)],
  [
    "predictors",
    "Classification and regression",
    ({ file }, tasks) => /\/trees\//.test(file) || tasks.includes("classification") || tasks.includes("regression"),
  ],
  ["preprocessing", "Preprocessing", within(/workflow\/(preprocessing|text)/)],
  ["scores", "Scores and folds", within(/evaluation\//)],
  ["validation", "Validation, search and decisions", within(/workflow\/(validation|decisions)/)],
  ["automatic", "Automatic choices", within(/workflow\/auto/)],
  ["node", "Files", from("orebody/node")],
  ["report", "Reports", from("orebody/report")],
  ["queue", "The queue", from("orebody/queue")],
];
const GENERATED = "<!-- Made from the source's descriptions by `npm run reference`. Edit those, not this. -->";
/** A longer type is a mechanism and not an explanation. The editor still shows it. */
const LONGEST_TYPE = 90;

const code = (text) => `\`${text}\``;
const cell = (text) => text.replaceAll("|", "\\|");
const short = (type) => (type && type.length <= LONGEST_TYPE && !type.includes("`") ? code(type) : "");
const called = ({ name, parameters }) => (parameters ? `${name}(${parameters.join(", ")})` : name);
const table = (heads, rows) =>
  [heads, heads.map(() => "---"), ...rows].map((row) => `| ${row.map(cell).join(" | ")} |`).join("\n");
const sameNames = (a, b) => String(a.map(({ name }) => name).sort()) === String(b.map(({ name }) => name).sort());

/** `pages` by file name, and the functions and classes that have no description. */
export async function reference() {
  const exported = readExports();
  await addSchemas(exported);
  const tasksBeside = ({ file }) =>
    exported.filter((other) => dirname(other.file) === dirname(file)).map(({ task }) => task);
  for (const found of exported) [found.page] = SUBJECTS.findLast(([, , takes]) => takes(found, tasksBeside(found)));
  exported.sort(
    (a, b) =>
      compare(dirname(a.file), dirname(b.file)) ||
      compare(a.name.toLowerCase(), b.name.toLowerCase()) ||
      compare(a.name, b.name),
  );

  const pages = SUBJECTS.map(([name, title]) => new Page(name, title, exported));
  const introduction = `Every export, with the description that an editor shows on hover. A learner's function takes options and gives a learner, whose \`fit(X, y)\` gives a model. Each page has its functions, then its models, classes and types.`;
  const index = [
    GENERATED,
    "# Reference",
    introduction,
    table(
      ["Page", "Functions"],
      pages.map((page) => page.indexRow()),
    ),
  ];
  return {
    pages: {
      "README.md": `${index.join("\n\n")}\n`,
      ...Object.fromEntries(pages.map((page) => [`${page.name}.md`, page.text()])),
    },
    undescribed: exported
      .filter(({ kind, description }) => kind !== "type" && !description)
      .map(({ name, file }) => `${name} in ${file}`),
  };
}

const compare = (a, b) => Number(a > b) - Number(a < b);

class Page {
  /** Who first showed each row of a table. */
  #shown = new Map();

  constructor(name, title, all) {
    Object.assign(this, { name, title, all });
    const own = all.filter(({ page }) => page === name);
    this.functions = own.filter(({ kind }) => kind === "function" || kind === "constant");
    const types = own.filter((found) => !this.functions.includes(found));
    const userOf = ({ name, members }) =>
      name.endsWith("Options") &&
      members.length > 0 &&
      this.functions.find(({ options = [] }) => sameNames(options, members));
    this.optionTypes = types.filter(userOf).map((type) => `${code(type.name)} (${this.#link(userOf(type))})`);
    this.types = types.filter((type) => !userOf(type));
    this.entry = own[0].entry;
  }

  indexRow() {
    const links = this.functions.map(({ name }) => `[${name}](${this.name}.md#${name.toLowerCase()})`);
    return [`[${this.title}](${this.name}.md), from ${code(this.entry)}`, links.join(", ")];
  }

  text() {
    const parts = [
      GENERATED,
      `# ${this.title}`,
      `Import these from ${code(this.entry)}. [All pages](README.md).`,
      "## Functions",
      ...this.functions.flatMap((found) => this.#function(found)),
      "## Models, classes and types",
      ...this.types.flatMap((found) => this.#type(found)),
      this.optionTypes.length > 0 && `### Types of options\n\n${this.optionTypes.join(", ")}.`,
    ];
    return `${parts.filter(Boolean).join("\n\n")}\n`;
  }

  /** A type that is named like a function has a heading of its own. */
  #heading({ name, kind }) {
    const isTwin =
      kind !== "function" &&
      this.functions.some((other) => other.name !== name && other.name.toLowerCase() === name.toLowerCase());
    return isTwin ? `${name} type` : name;
  }

  #link(found) {
    const page = found.page === this.name ? this : new Page(found.page, "", this.all);
    return `[${found.name}](${page === this ? "" : `${page.name}.md`}#${page.#heading(found).toLowerCase().replace(" ", "-")})`;
  }

  /** The first exported type that this one mentions. */
  #mentioned(type = "") {
    const words = type.replace(/^\{.*\}/, "").match(/\w+/g) ?? [];
    return words
      .map((word) => this.all.find(({ name, members }) => name === word && members?.length > 0))
      .find(Boolean);
  }

  #function(found) {
    const { name, description, model, type, options = [] } = found;
    const result = this.#mentioned(model?.type ?? type);
    // A type that has a heading is linked to, without its type arguments.
    const [, promised, head, isList] = /^(Promise<)?(\w*).*?(\[\])?$/.exec(type ?? "");
    const linked =
      result?.name === head && `${promised ? "a promise of " : ""}${isList ? "a list of " : ""}${this.#link(result)}`;
    const gives =
      model || head === "Wrapping"
        ? ` makes a learner${result ? `, whose model is ${this.#link(result)}` : ""}.`
        : (linked || short(type)) && ` gives ${linked || short(type)}.`;
    const takes = ({ expects = "", type }) => (/^[a-z]+ |^\[|^"/.test(expects) ? expects : short(type));
    const rows = options.map((option) => [
      code(option.name),
      option.default === undefined ? "" : short(JSON.stringify(option.default)),
      takes(option),
      option.description,
    ]);
    return [
      `### ${name}`,
      `${description} ${found.kind === "function" ? code(called(found)) + (gives || ".") : ""}`.trim(),
      ...this.#once(found, ["Option", "Default", "Takes", "Meaning"], rows),
      ...(model && !result ? this.#members(found, model.members) : []),
    ];
  }

  #type(found) {
    const { written, members } = found;
    const maker = this.all.find(({ kind, type }) => kind === "function" && this.#mentioned(type) === found);
    const description = found.description || (maker ? `From ${this.#link(maker)}.` : "");
    return [
      `### ${this.#heading(found)}`,
      [description, written && !written.includes("`") && code(written)].filter(Boolean).join(" "),
      ...this.#members(found, members),
    ];
  }

  /** What any model may have is described under `Fitted` and `Model`. Elsewhere it is only named, unless it says more. */
  #members(owner, members) {
    const bases = this.all.filter(({ name }) => ["Fitted", "Model"].includes(name));
    const isModel = !bases.includes(owner) && members.some(({ name }) => name === "toJSON" || name === "check");
    const isUsual = ({ name, description, file }) =>
      isModel &&
      (!description || file.startsWith("src/data/")) &&
      bases.some((base) => base.members.some((usual) => usual.name === name));
    const usual = members.filter(isUsual).filter(({ name }) => !["kind", "state", "toJSON"].includes(name));
    const rows = members
      .filter((member) => !isUsual(member))
      .map((member) => [
        code(called(member) + (member.isOptional && !member.parameters ? "?" : "")),
        short(member.type),
        member.description,
      ]);
    const fitted = this.#link(bases.find(({ name }) => name === "Fitted"));
    return [
      ...this.#once(owner, ["Member", "Type", "Meaning"], rows),
      usual.length > 0 && `As in ${fitted}: ${usual.map(({ name }) => code(name)).join(", ")}.`,
    ];
  }

  /** A table of the rows, less those of an earlier table with which it shares several. */
  #once(owner, heads, rows) {
    const overlaps = [...this.#shown].map(([earlier, its]) => [earlier, rows.filter((row) => its.has(String(row)))]);
    const [earlier, shared] = overlaps.reduce(
      (best, next) => (next[1].length > best[1].length ? next : best),
      [undefined, []],
    );
    const left = shared.length >= 3 ? rows.filter((row) => !shared.includes(row)) : rows;
    this.#shown.set(owner, new Set(rows.map(String)));
    const used = heads.map((_, at) => left.some((row) => row[at]));
    const narrowed = (row) => row.filter((_, at) => used[at]);
    return [
      left.length > 0 && table(narrowed(heads), left.map(narrowed)),
      left !== rows && `As in ${this.#link(earlier)}: ${shared.map(([name]) => name).join(", ")}.`,
    ];
  }
}
