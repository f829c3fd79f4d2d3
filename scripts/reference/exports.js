// What the package exports, as the compiler sees it: so the descriptions are those that an editor shows on hover.
import { relative, resolve } from "node:path";
import { isPropertyAssignment, isTypeAliasDeclaration } from "typescript/ast/is";
import { API, SignatureKind, SymbolFlags, TypeFlags } from "typescript/sync";

const ENTRIES = { orebody: "index", "orebody/node": "node", "orebody/report": "report", "orebody/queue": "queue" };
const oneLine = (text) =>
  text
    .replace(/\/\*.*?\*\/|\breadonly /gs, "")
    .replace(/\s+/g, " ")
    .trim();

/** Each is `{ name, entry, file, kind, description }` with, by its kind, `calls`, `options`, `members` or `written`. */
export function readExports() {
  const api = new API({ cwd: process.cwd() });
  try {
    const [{ checker, program }] = api.createSnapshot({ openProjects: [resolve("tsconfig.json")] }).getProjects();
    const reader = new Reader(checker);
    return Object.entries(ENTRIES).flatMap(([entry, file]) => {
      const module = checker.getSymbolAtLocation(program.getSourceFile(resolve(`src/${file}.ts`)));
      return checker.getExportsOfModule(module).map((symbol) => ({ entry, ...reader.exported(symbol) }));
    });
  } finally {
    api.close();
  }
}

/** One that the source takes apart, or calls `given` until it is checked, is named for what it is. */
function parameterText({ name, declarations }) {
  const { dotDotDotToken, questionToken, initializer, type } = declarations[0]?.resolve() ?? {};
  const isOptional = Boolean(questionToken || initializer);
  const typeName = /^\w*/.exec(type?.getText() ?? "")[0].replace(/^./, (first) => first.toLowerCase());
  const shown = /^(given|__\d+)$/.test(name)
    ? isOptional || /Options$|^$/.test(typeName)
      ? "options"
      : typeName
    : name;
  return `${dotDotDotToken ? "..." : ""}${shown}${isOptional ? "?" : ""}`;
}

class Reader {
  constructor(checker) {
    this.checker = checker;
  }

  exported(alias) {
    const { checker } = this;
    const symbol = alias.flags & SymbolFlags.Alias ? checker.getAliasedSymbol(alias) : alias;
    const found = { name: alias.name, ...this.#facts(symbol) };
    if (symbol.flags & (SymbolFlags.Function | SymbolFlags.Variable)) {
      const type = checker.getTypeOfSymbol(symbol);
      const [signature] = checker.getSignaturesOfType(type, SignatureKind.Call);
      if (!signature) return { ...found, kind: "constant" };
      return {
        ...found,
        kind: "function",
        ...this.#call(signature),
        options: this.#options(signature),
        model: this.#model(signature),
      };
    }
    const type = checker.getDeclaredTypeOfSymbol(symbol);
    const node = symbol.declarations[0].resolve();
    const members = type.flags & (TypeFlags.Object | TypeFlags.Intersection) ? this.#members(type) : [];
    if (!(symbol.flags & SymbolFlags.Class)) {
      const isPlain = isTypeAliasDeclaration(node) && !/typeof |Infer/.test(node.type.getText());
      const written = members.length > 0 ? undefined : isPlain ? oneLine(node.type.getText()) : this.#spelt(type);
      return { ...found, kind: "type", members, written };
    }
    const statics = this.#members(checker.getTypeOfSymbol(symbol)).map((member) => ({
      ...member,
      name: `${alias.name}.${member.name}`,
    }));
    return { ...found, kind: "class", members: [...statics, ...members] };
  }

  #facts(symbol) {
    const node = symbol.declarations[0]?.resolve();
    const file = node && relative(".", node.getSourceFile().fileName).replaceAll("\\", "/");
    // An option's schema, as it is written. It alone knows the default and the range.
    const schema = node && isPropertyAssignment(node) ? node.initializer.getText() : undefined;
    const said = JSON.parse(/^option\(\s*("(?:[^"\\]|\\.)*")/.exec(schema)?.[1] ?? '""');
    return { file, schema, description: oneLine(symbol.getDocumentationComment(this.checker)) || said };
  }

  #spelt(type) {
    const text = (part) => oneLine(this.checker.typeToString(part)).replaceAll("<ArrayBufferLike>", "");
    const isSpeltOut =
      type.flags & TypeFlags.Union && type.getTypes().every(({ flags }) => flags & TypeFlags.StringLiteral);
    return isSpeltOut ? type.getTypes().map(text).join(" | ") : text(type);
  }

  #call(signature) {
    const parameters = signature.getParameters().map(parameterText);
    const written = signature.declaration?.resolve()?.type?.getText();
    const isOwn = written && !/^L$|\n/.test(written);
    return { parameters, type: isOwn ? oneLine(written) : this.#spelt(signature.getReturnType()) };
  }

  #options(signature) {
    const options = signature
      .getParameters()
      .find((parameter) => /^(options|changes)\??$/.test(parameterText(parameter)));
    return options ? this.#members(this.checker.getNonNullableType(this.checker.getTypeOfSymbol(options))) : [];
  }

  /** What `fit` gives, if the function makes a learner. */
  #model(signature) {
    const { checker } = this;
    const fit = checker.getPropertyOfType(signature.getReturnType(), "fit");
    const [call] = fit ? checker.getSignaturesOfType(checker.getTypeOfSymbol(fit), SignatureKind.Call) : [];
    return call && { type: this.#spelt(call.getReturnType()), members: this.#members(call.getReturnType()) };
  }

  #members(type) {
    const { checker } = this;
    return checker.getPropertiesOfType(type).flatMap((symbol) => {
      const facts = this.#facts(symbol);
      const modifiers = symbol.declarations[0]?.resolve().modifiers ?? [];
      const isHidden =
        /^(#|__)/.test(symbol.name) || modifiers.some((word) => /^(private|protected)$/.test(word.getText()));
      const isInternal = symbol.getJsDocTags(checker).some(({ name }) => name === "internal");
      if (isHidden || isInternal || !facts.file?.startsWith("src/")) return [];
      const own = checker.getNonNullableType(checker.getTypeOfSymbol(symbol));
      const [call] = symbol.flags & SymbolFlags.Method ? checker.getSignaturesOfType(own, SignatureKind.Call) : [];
      const written =
        !symbol.declarations[0].resolve().typeParameters && symbol.declarations[0].resolve().type?.getText();
      const shape = call
        ? this.#call(call)
        : { type: written && !/typeof |\["/.test(written) ? oneLine(written) : this.#spelt(own) };
      return [{ name: symbol.name, ...facts, ...shape, isOptional: Boolean(symbol.flags & SymbolFlags.Optional) }];
    });
  }
}
