/** Tells free text from the names of categories, in any script. */

/** Free text averages at least this many words. */
const TEXT_WORDS = 3;
const TEXT_SAMPLE = 200;
/** Fewer sentences than this, if they repeat, are the set answers of a form. */
const MOST_SET_ANSWERS = 20;
/** Up to this many towns or job titles are categories, even in a table too small for them to repeat. */
const MOST_NAMES = 50;
/** Chinese and Thai sentences often have no last stop, so only their length tells them from titles. */
const UNSPACED_SENTENCE_WORDS = 5;
/** Enough of a value to count its words. */
const LONGEST_EXAMINED = 200;

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;
/** A Japanese sentence ends in the hiragana of its verb. */
const SENTENCE_END = /[.!?。！？؟।\p{sc=Hiragana}]$/u;
/** Scripts without capitals show a name by its ending: city, district, company, -ist, or a word in katakana. */
const NAME_END = /[省市区區县縣県郡镇鎮乡町村司师師员員长長\p{sc=Katakana}ー]$/u;

let segmenter: Intl.Segmenter | undefined;

/** Whether a column is free text, given its different values and the number of rows that have one. */
export function isProse(values: readonly string[], rows: number): boolean {
  const repeats = 2 * values.length <= rows;
  if (values.length === 0 || (repeats && values.length <= MOST_SET_ANSWERS)) return false;
  const sample = values.slice(0, TEXT_SAMPLE).map((text) => ({ text, words: wordsOf(text) }));
  const most = (test: (value: Phrase) => boolean) => 2 * sample.filter(test).length > sample.length;
  if (sample.reduce((total, { words }) => total + words.length, 0) < TEXT_WORDS * sample.length) return false;
  if (most(isName)) return !repeats && values.length > MOST_NAMES;
  return !repeats || most(isSentence);
}

interface Phrase {
  readonly text: string;
  readonly words: readonly string[];
}

function wordsOf(whole: string): string[] {
  const text = whole.slice(0, LONGEST_EXAMINED);
  if (!UNSPACED.test(text)) return text.split(/\s+/).filter((word) => /[\p{L}\d]/u.test(word));
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  return [...segmenter.segment(text)].filter(({ isWordLike }) => isWordLike).map(({ segment }) => segment);
}

/** "Head of Sales" is one, and "I love it" and "GREAT VALUE FOR MONEY" are not. */
function isName({ text, words }: Phrase): boolean {
  return NAME_END.test(text) || 2 * words.filter((word) => /^\p{Lu}\p{Ll}/u.test(word)).length > words.length;
}

function isSentence({ text, words }: Phrase): boolean {
  return SENTENCE_END.test(text) || (words.length >= UNSPACED_SENTENCE_WORDS && UNSPACED.test(text));
}
