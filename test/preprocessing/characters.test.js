import fc from "fast-check";
import { countVectorizer, linearSvm, loadModel, pipeline, tfidfVectorizer } from "orebody";
import { expect, test } from "vitest";

function denseRows({ rows, cols, indptr, indices, values }) {
  return Array.from({ length: rows }, (_, row) => {
    const cells = new Array(cols).fill(0);
    for (let at = indptr[row]; at < indptr[row + 1]; at++) cells[indices[at]] = values[at];
    return cells;
  });
}

// scikit-learn's terms, and its counts for each text.
test.each([
  ["char", [2, 2], "\tt| a|,😀|a\t|a |ea|te|野,|😀😀|𠮷野", ["1101122000", "0010000111", "0000000000"]],
  [
    "char_wb",
    [4, 5],
    " a | tea| tea | 𠮷野,| 𠮷野,😀|,😀😀 |tea |野,😀😀|野,😀😀 |𠮷野,😀|𠮷野,😀😀",
    ["12200020000", "00011101111", "00000000000"],
  ],
  ["char", [1, 1], "\t| |,|a|e|t|野|😀|𠮷", ["110322000", "001000121", "000000000"]],
])("%s %j gives scikit-learn's columns and counts", (analyzer, ngramRange, terms, counts) => {
  const texts = ["Tea  a\ttea", "𠮷野,😀😀", ""];
  const model = countVectorizer({ analyzer, ngramRange }).fit(texts);
  expect(model.vocabulary.join("|")).toBe(terms);
  expect(denseRows(model.transform(texts)).map((row) => row.join(""))).toEqual(counts);
});

function gramsOf(text, analyzer, [shortest, longest]) {
  const pieces =
    analyzer === "char" ? [text.replace(/\s\s+/g, " ")] : (text.match(/\S+/g) ?? []).map((word) => ` ${word} `);
  return pieces.flatMap((piece) => {
    const characters = [...piece];
    if (analyzer === "char_wb" && characters.length < shortest) return [piece];
    const runs = characters.flatMap((_, from) =>
      characters.slice(from, from + longest).map((_, more) => characters.slice(from, from + more + 1)),
    );
    return runs.filter((run) => run.length >= shortest).map((run) => run.join(""));
  });
}

test("new texts are counted as plain slicing counts them, after saving too", () => {
  const text = fc.string({ unit: fc.constantFrom(..."abB \n 語𠮷😀"), maxLength: 150, size: "max" });
  const texts = fc.array(text, { minLength: 1, maxLength: 5 });
  const range = fc
    .tuple(fc.integer({ min: 1, max: 5 }), fc.nat(3))
    .map(([shortest, more]) => [shortest, shortest + more]);
  const property = fc.property(
    texts,
    texts,
    fc.constantFrom("char", "char_wb"),
    range,
    (some, others, analyzer, ngramRange) => {
      const training = [...some, "abababab"];
      const model = countVectorizer({ analyzer, ngramRange, lowercase: false }).fit(training);
      expect(new Set(model.vocabulary)).toEqual(new Set(training.flatMap((one) => gramsOf(one, analyzer, ngramRange))));
      const expected = others.map((one) => {
        const grams = gramsOf(one, analyzer, ngramRange);
        return model.vocabulary.map((term) => grams.filter((gram) => gram === term).length);
      });
      for (const each of [model, loadModel(JSON.stringify(model))])
        expect(denseRows(each.transform(others))).toEqual(expected);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

test("an accent is the same character however it was typed", () => {
  expect(countVectorizer({ analyzer: "char" }).fit(["\u00e9", "e\u0301"]).vocabulary).toEqual(["\u00e9"]);
});

test("a misspelt word still finds its class", () => {
  const learner = pipeline(tfidfVectorizer({ analyzer: "char_wb", ngramRange: [2, 4] }), linearSvm());
  const model = learner.fit(
    ["refund please", "refund now", "delivery late", "delivery lost"],
    ["pay", "pay", "ship", "ship"],
  );
  expect(model.predict(["refnud", "delivry"])).toEqual(["pay", "ship"]);
});

test("stop words are refused, since they would do nothing", () => {
  expect(() => countVectorizer({ analyzer: "char", stopWords: ["a"] }).fit(["a b"])).toThrow(/stopWords are for/);
});
