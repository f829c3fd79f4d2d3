import fc from "fast-check";
import {
  countVectorizer,
  maxAbsScaler,
  minMaxScaler,
  multinomialNB,
  robustScaler,
  simpleImputer,
  standardScaler,
  tfidfVectorizer,
  toSparse,
} from "orebody";
import { expect, test } from "vitest";
import { columnQuantiles, quantile, sortedKnown } from "../../src/compute/quantiles.js";
import { termSplitter } from "../../src/compute/words.js";
import { takeRows, toFrame } from "../../src/data/frame.js";
import { generator } from "../support/data.js";

const SCALERS = [standardScaler(), minMaxScaler(), maxAbsScaler(), robustScaler()];

test("selected quantiles are those of the sorted column", () => {
  const shares = fc.array(fc.integer({ min: 0, max: 100 }).map((percent) => percent / 100));
  const sizes = [fc.integer({ min: 1, max: 400 }), fc.integer({ min: 1, max: 18 }), fc.constantFrom(1, 3, 1000)];
  const property = fc.property(...sizes, shares, (rows, cols, distinct, wanted) => {
    const { below } = generator(rows);
    const data = Float64Array.from({ length: rows * cols }, () => (below(10) === 0 ? Number.NaN : below(distinct)));
    const expected = Array.from({ length: cols }, (_, column) => {
      const sorted = data.filter((value, at) => at % cols === column && !Number.isNaN(value)).sort();
      return wanted.map((share) => quantile(sorted, share));
    });
    expect(columnQuantiles({ rows, cols, data }, wanted)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test("the quick way with ASCII finds the words that Unicode's rules do", () => {
  const segmenter = new Intl.Segmenter("en", { granularity: "word" });
  const printable = fc.integer({ min: 32, max: 126 }).map((code) => String.fromCharCode(code));
  const text = fc.string({ unit: fc.oneof(fc.constantFrom(..."aZ19a1.,;:'\"_ \né"), printable), size: "medium" });
  const split = termSplitter({ lowercase: false });
  const property = fc.property(text, (written) => {
    const words = [...segmenter.segment(written)].filter(({ isWordLike }) => isWordLike);
    expect(split(written)).toEqual(words.map(({ segment }) => segment));
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test("stop words are dropped from plain and accented texts alike", () => {
  expect(countVectorizer({ stopWords: ["The"] }).fit(["THE end", "the café"]).vocabulary).toEqual(["café", "end"]);
});

test("a pass that does the checking too still names the bad cell", () => {
  const fitted = [simpleImputer(), multinomialNB(), ...SCALERS].map((step) => step.fit([[1], [2]], [0, 1]));
  for (const bad of [Infinity, -Infinity]) {
    const X = [[Number.NaN], [bad], [1], [2], [3], [4]];
    for (const model of fitted) expect(() => model.transform?.(X) ?? model.predict(X)).toThrow(/index 1.*Infinity/);
    for (const scaler of SCALERS) expect(() => scaler.fit(X)).toThrow(/index 1.*Infinity/);
  }
  const weightless = { sampleWeight: [1, 0, 1] };
  expect(() => standardScaler().fit([[1], [Infinity], [2]], undefined, weightless)).toThrow(/index 1.*Infinity/);
  const counts = (last) => ({ rows: 2, cols: 2, data: Float64Array.of(1, 2, 3, last) });
  for (const form of [(X) => X, toSparse]) {
    expect(() => multinomialNB().fit(form(counts(-1)), [0, 1])).toThrow(/index 1.*negative/);
    const model = multinomialNB().fit(form(counts(1)), [0, 1]);
    expect(() => model.predict(form(counts(-1)))).toThrow(/index 1.*negative/);
  }
});

test.each([0, 1, 2, 3, 4, 5, 6, 7, 8])("a sparse row whose column %i fails to rise is refused", (at) => {
  const X = toSparse({ rows: 1, cols: 9, data: new Float64Array(9).fill(1) });
  X.indices[at]--;
  expect(() => multinomialNB().fit(X, [0])).toThrow(/must rise/);
});

test.each([1, 2, 3, 7, 2049])("scaling %i columns tile by tile gives what the formula does", (cols) => {
  const { normal, below } = generator(cols);
  const rows = Math.ceil(9000 / cols) + 20;
  const data = Float64Array.from({ length: rows * cols }, () => (below(10) === 0 ? Number.NaN : normal()));
  const X = { rows, cols, data };
  const known = Array.from({ length: cols }, (_, column) => sortedKnown(X, column));
  const expected = data.map((x, at) => (x - known[at % cols][0]) / (known[at % cols].at(-1) - known[at % cols][0]));
  expect([...minMaxScaler().fit(X).transform(X).data]).toEqual([...expected]);
});

test("a vectoriser's first transform, which may reuse what fitting counted, is like any other", () => {
  const texts = ["the cat sat", null, "zebra and the cat and the dog", "a dog sat"];
  const learner = tfidfVectorizer({ minDf: 2, ngramRange: [1, 2] });
  for (const asked of [texts, texts.with(3, "the zebra"), texts.slice(0, 3)]) {
    const model = learner.fit(texts);
    expect(model.transform(asked)).toEqual(model.transform(asked));
  }
});

test("an imputer can leave categories to a later step", () => {
  const X = [
    [1, "a"],
    [3, "a"],
    [null, null],
  ];
  expect([...simpleImputer({ fillCategories: false }).fit(X).transform(X).data]).toEqual([1, 0, 3, 0, 2, Number.NaN]);
});

test("folds that share their texts get the vocabulary and rows that each would get alone", () => {
  const words = ["ore", "vein", "shaft", "drift", "seam", "slag", "Ore"];
  const texts = Array.from({ length: 60 }, (_, row) => `${words[row % 7]} ${words[row % 5]} ${words[row % 3]} n${row}`);
  const cells = texts.with(4, null);
  const whole = toFrame(cells);
  for (const options of [{}, { ngramRange: [1, 2] }, { lowercase: false }, { analyzer: "char", maxFeatures: 9 }]) {
    for (const fold of [0, 1, 2]) {
      const rows = [...texts.keys()].filter((row) => row % 3 !== fold);
      const [shared, alone] = [takeRows(whole, rows), toFrame(rows.map((row) => cells[row]))].map((X) => {
        const model = tfidfVectorizer(options).fit(X);
        return [model.vocabulary, model.idf, model.transform(X)];
      });
      expect(shared).toEqual(alone);
    }
  }
});
