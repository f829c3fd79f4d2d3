import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { FileError, LimitError, OptionError } from "orebody";
import { readTable } from "orebody/node";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { plainNumber } from "../../src/io/cells/numbers.js";
import { toCsv } from "../../src/io/csv-writer.js";
import { splitRows } from "../../src/io/formats/delimited.js";
import { FORMULA } from "../../src/io/formats/guard.js";
import { cellText } from "../../src/io/formats/sheet.js";
import { TextBlock } from "../../src/io/formats/text-block.js";
import { tokenise } from "../../src/io/formats/tokens.js";
import { bytes, inPieces, lines, notesOf, read } from "./support.js";

const CLEAN = "name,height,city\nAnn,1.72,Paris\nBob,,Köln\nCy,1.65,Paris\n";
const EXPECTED = [
  ["name", "category", "Ann", "Bob", "Cy"],
  ["height", "number", 1.72, null, 1.65],
  ["city", "category", "Paris", "Köln", "Paris"],
];
const semicolons = CLEAN.replaceAll(",", ";");

test.each([
  ["clean", CLEAN],
  ["a byte-order mark", `\ufeff${CLEAN}`],
  ["CRLF", CLEAN.replaceAll("\n", "\r\n")],
  ["CR", CLEAN.replaceAll("\n", "\r")],
  ["mixed line ends", CLEAN.replace("\n", "\r\n").replace("Paris\n", "Paris\r")],
  ["no last line end", CLEAN.trim()],
  ["tabs around quoted cells", CLEAN.replaceAll("Paris", '\t"Paris"\t')],
  ["no-break spaces around quoted cells", CLEAN.replaceAll("Paris", '\u00a0"Paris"\u00a0')],
  ["ideographic spaces around quoted cells", CLEAN.replaceAll("Paris", '\u3000"Paris" \u3000')],
  ["semicolons", semicolons],
  ["decimal commas", semicolons.replaceAll(".", ",")],
  ["quoted decimal commas", CLEAN.replace(/1\.(\d+)/g, '"1,$1"')],
  ["tabs", CLEAN.replaceAll(",", "\t")],
  ["bars", CLEAN.replaceAll(",", "|")],
  ["aligned with spaces", " name  height city\n Ann   1.72   Paris \n Bob   NA     Köln\n Cy    1.65   Paris\n"],
  ["spaces and decimal commas", "name height city\nAnn 1,72 Paris\nBob NA Köln\nCy 1,65 Paris\n"],
  ["padded cells", CLEAN.replaceAll(",", " , ")],
  ["every cell quoted", CLEAN.replace(/[^,\n]+/g, '"$&"')],
  ["blank rows", `\n${CLEAN.replace("Bob", " \n,,\nBob")},,\n\n`],
  ["an empty last column", CLEAN.replaceAll("\n", ",\n")],
  ["a delimiter after each row of data", CLEAN.replace(/(Paris|Köln)\n/g, "$1,\n")],
  ["a margin", CLEAN.replace(/^(?=.)/gm, ",")],
  ["a title", `Staff, 2024\n\n${CLEAN}`],
  ["a padded title", `Staff,,\n,,\n${CLEAN}`],
  ["a total", `${CLEAN}Total,3.37,\n`],
  ["a rounded total and a mean", `${semicolons.replaceAll(".", ",")}SUM:;3,4;-\nAverage;1,685;\n`],
  ["a Markdown fence", `\`\`\`csv\n${CLEAN}\`\`\`\n`],
  ["group names", `Who,,Where\n${CLEAN}`],
  ["comments", `# one, two, three\n# four\n${CLEAN.replace("Bob", "# left\nBob")}`],
  ["a commented header", `# ${CLEAN}`],
  ["a sep line", `sep=;\n${semicolons}`],
  ["dashes under the header", CLEAN.replace("Ann", "---,---,---\nAnn")],
  ["a repeated header", CLEAN.replace("Cy", "name,height,city\nCy")],
  ["decomposed accents", CLEAN.normalize("NFD")],
  ...["?", "NA", "N/A", "null", "NaN", "-", "#DIV/0!"].map((gap) => [
    `the gap ${gap}`,
    CLEAN.replace(",,", `,${gap},`),
  ]),
  ["UTF-16", Buffer.from(`\ufeff${CLEAN}`, "utf16le")],
  ["gzip", gzipSync(CLEAN)],
])("%s", async (_, content) => {
  expect(await read(content)).toEqual(EXPECTED);
});

test("bytes that arrive one at a time give the same table", async () => {
  const content = bytes('\ufeffname,v\r\n"甲,乙","1"\r\n"a ""b""\r\nc",2\r\n');
  const expected = [
    ["name", "category", "甲,乙", 'a "b"\r\nc'],
    ["v", "number", 1, 2],
  ];
  expect(await read(content)).toEqual(expected);
  expect(await read(inPieces(content, 1))).toEqual(expected);
  expect(await read(inPieces(gzipSync(content), 1))).toEqual(expected);
});

test("any quoted text survives, wherever the chunks are cut", async () => {
  const cell = fc.string({
    unit: fc.constantFrom("a", "é", "甲", "😀", ",", '"', ' "', "\n", "\r\n", ";", "\t", " ", "#"),
  });
  const property = fc.asyncProperty(
    fc.array(cell, { minLength: 1, maxLength: 8 }),
    fc.nat(60),
    async (parts, shift) => {
      const cells = ["x".repeat(2 ** 16 - 20 - shift), ...parts.map((part) => `<${part}>`)];
      const text = `id,text\r\n${cells.map((value, row) => `${row},"${value.replaceAll('"', '""')}"\r\n`).join("")}`;
      expect((await readTable(bytes(text))).column("text")).toEqual(cells);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 60 });
});

test("a long file reads alike with and without quotes", async () => {
  const rowAt = (row) => [row / 8 - 300, row % 7 === 0 ? "" : ` ${row}e-2`, `k${row % 5}`, row % 11 ? row : "NA"];
  const plain = await read(`a,b,c,d\r\n${lines(9000, (row) => `${rowAt(row).join()}\r`)}`);
  expect(plain).toEqual(await read(`a,b,c,d\n${lines(9000, (row) => `"${rowAt(row).join('","')}"`)}`));
  expect(plain.map((column) => column.at(-1))).toEqual([824.875, 89.99, "k4", 8999]);
});

test("blank rows, comments and a repeated header are left out far down a file", async () => {
  const part = lines(12_000, (row) => `${row},1`);
  const table = await readTable(bytes(`a,b\n${part},\n${part}# note,\n${part}a,b\n${part}`));
  expect(table.rows).toBe(48_000);
  expect(table.column("b").every((value) => value === 1)).toBe(true);
});

describe("what parsers commonly get wrong", () => {
  test.each([";", "\t"])("one decimal comma among words, parted by %j, with no header", async (mark) => {
    const text = "0,5;u;low\n1,25;v;high\n2,5;u;low\n".replaceAll(";", mark);
    expect((await read(text)).map((column) => column[2])).toEqual([0.5, "u", "low"]);
  });

  test("commas beside a list in every last cell, with no header", async () => {
    const text = "1,5,u;low\n2,25,v;high\n3,5,u;low\n";
    expect((await read(text)).map((column) => column[2])).toEqual([1, 5, "u;low"]);
  });

  test("semicolons with decimal commas and no header", async () => {
    expect(await read("1,5;2,5\n3,5;4,5\n")).toEqual([
      ["1", "number", 1.5, 3.5],
      ["2", "number", 2.5, 4.5],
    ]);
  });

  test("a space before a quote", async () => {
    expect(await read('1, "x, y"\n')).toEqual([
      ["1", "number", 1],
      ["2", "category", "x, y"],
    ]);
  });

  test.each([
    ["never closes", ['"so', "b", "c"]],
    ["closes in the middle of a cell", ['"so" there', "b", "c"]],
    ["pairs with one rows later", ['"so', "b", 'a 5"']],
  ])("a quote in a tab-separated file that %s", async (_, cells) => {
    const text = `n\ttext\n${cells.map((cell, row) => `${row}\t${cell}\n`).join("")}`;
    expect((await readTable(bytes(text))).column("text")).toEqual(cells);
  });

  test("a quote that never closes in a comma-separated file names its line", async () => {
    await expect(read('a,b\n1,"x\ny"\n2,"z\n3,w\n')).rejects.toThrow(/line 4: .*quote/);
  });
});

describe("headers", () => {
  const names = async (text, options) => (await readTable(bytes(text), options)).names;

  test.each([
    ["recurring categories are data", "p,x,s\ne,x,y\np,b,s\n", ["1", "2", "3"]],
    ["words that never recur are names", "色泽,好瓜\n青绿,是\n乌黑,否\n青绿,是\n", ["色泽", "好瓜"]],
    ["a comment above no header", "|1x3 Cross validator\n25, Private\n38, Local\n", ["1", "2"]],
    ["a padded title above no header", "Census,,\n25,a,1\n38,b,2\n", ["1", "2", "3"]],
    ["years", "country,2019,2020\nPeru,1.5,1.7\nChad,3,4\n", ["country", "2019", "2020"]],
    ["pandas' numbers", "0,1,2\n0.5,1.5,2\n1,1,1\n", ["0", "1", "2"]],
    ["R's row names", '"x" "y"\n"1" 3.6 79\n"2" 1.8 54\n', ["1", "x", "y"]],
    ["NumPy's header", "# x y\n1.5 2\n3 4\n", ["x", "y"]],
    ["a column called #", "#,name\n1,Ann\n2,Bob\n", ["#", "name"]],
    ["blank and repeated names", ",a,a,a_2\n1,2,3,4\n", ["1", "a", "a_3", "a_2"]],
    ["one column of names with spaces", "city\nNew York\nSan Juan\nLa Paz\n", ["city"]],
    ["one column of times", "when\n2024-01-01 10:00\n2024-01-02 11:00\n", ["when"]],
  ])("%s", async (_, text, expected) => {
    expect(await names(text)).toEqual(expected);
  });

  test("options overrule the guess", async () => {
    expect(await names("1,2\n3,4\n", { header: true })).toEqual(["1", "2"]);
    expect((await readTable(bytes("a,b\nc,d\n"), { header: false })).rows).toBe(2);
    expect(await names("x,y\na,b\n1,2\n", { skipRows: 1 })).toEqual(["a", "b"]);
    expect(await names("a;b::c\n1;2::3\n", { delimiter: "::" })).toEqual(["a;b", "c"]);
  });

  test("hints settle a file of one row, or of words alone", async () => {
    expect((await readTable(bytes("red,round\n"), { hints: { names: ["1", "2"] } })).rows).toBe(1);
    expect(await names("A,B\na,B\n", { hints: { names: ["a", "b"] } })).toEqual(["A", "B"]);
    expect(await names("x,\n", { hints: { names: ["1", "2"] } })).toEqual(["1", "2"]);
  });

  test("rows that start with # are data", async () => {
    expect((await read("#f00,1\n#0f0,2\n#00f,3\n"))[0]).toEqual(["1", "category", "#f00", "#0f0", "#00f"]);
  });

  test("guesses are told", async () => {
    expect(await notesOf(`Staff\n${CLEAN}`)).toMatch(/Skipped 1 line .*"Staff"/);
    expect(await notesOf("1,2\n3,4\n")).toContain("header: true");
    expect(await notesOf("a,b\nc,d\n")).toContain("header: false");
    expect(await notesOf(`${CLEAN}Total,3.37,\n`)).toMatch(/Skipped 1 row .*"Total" on line 5/);
    expect(await notesOf(CLEAN)).toBe("");
  });
});

describe("last rows", () => {
  const rows = async (text, options) => (await readTable(bytes(text), options)).rows;

  test("a total that does not add up is an error, which skipFooter settles either way", async () => {
    const text = `${CLEAN}Total,9,\n`;
    await expect(read(text)).rejects.toThrow(/line 5: .*skipFooter: 1 .*skipFooter: 0/);
    expect(await read(text, { skipFooter: 1 })).toEqual(EXPECTED);
    expect(await rows(text, { skipFooter: 0 })).toBe(4);
    expect(await read(`${CLEAN}\nSource: a survey\nPage 1\n`, { skipFooter: 2 })).toEqual(EXPECTED);
  });

  test("a name or a category that happens to be Total is data", async () => {
    expect(await rows(`${CLEAN}Total,3.37,Paris\n`)).toBe(4);
    expect(await rows("cover,n\ntotal,1\npart,2\ntotal,3\n")).toBe(3);
    expect(await rows("rating,n\ngood,1\npoor,3\naverage,2\naverage,2\n")).toBe(4);
  });

  test("sums with no name are skipped, and other large values are data", async () => {
    const text = `k,n,price\n${lines(10, (row) => `k${row},${row + 1},1.5`)}`;
    expect([await rows(`${text},55,15\n`), await rows(`${text},,15.00\n`)]).toEqual([10, 10]);
    for (const last of ["k10,55,15", ",55,1.5", ",,16", ",999,999"]) expect(await rows(`${text}${last}\n`)).toBe(11);
    expect(await rows(`a,b\n${lines(15, (row) => `${2 ** row},${2 ** (row + 3)}`)}`)).toBe(15);
    expect(await rows(`n,zero,signed\n${lines(10, (row) => `${row},0,${row % 2 ? -9 : 10}`)}45,0,5\n`)).toBe(10);
    await expect(read(`k,n\n${lines(200_000, () => "1,2")},400000\n`)).rejects.toThrow(/line 200002: .*skipFooter: 1/);
  });

  test("a row of means with no name is data, as the centre point of a design is", async () => {
    const corners = lines(8, (row) => `${row & 1 ? 100 : 200},${row & 2 ? 1 : 2},${row & 4 ? 10 : 30}`);
    expect(await rows(`temp,press,time\n${corners}150,1.5,20\n`)).toBe(9);
    expect(await rows(`k,n\n${lines(9, (row) => `k${row},${row * 100}`)},400\n`)).toBe(10);
  });

  test("they are found across chunks", async () => {
    const text = `k,n\n${lines(30_000, (row) => `k${row},2`)}`;
    expect(await rows(`${text}Total,60000\n`)).toBe(30_000);
    for (const skipFooter of [1, 9000, 29_999]) expect(await rows(text, { skipFooter })).toBe(30_000 - skipFooter);
  });
});

test("1.234 among semicolons needs the decimal mark, unless another number proves it", async () => {
  const text = "year;rent\n1.987;450\n2.001;1.410\n";
  await expect(read(text)).rejects.toThrow(/"1.987".*decimal: "\.".*decimal: ","/);
  expect((await read(text, { decimal: "," }))[0]).toEqual(["year", "number", 1987, 2001]);
  expect((await read(`${text}3;0.5\n`))[0]).toEqual(["year", "number", 1.987, 2.001, 3]);
});

describe("the tokeniser", () => {
  const blockOf = (text, delimiter) => TextBlock.of(tokenise(text, delimiter, true), 1);

  test("finds exactly the cells and lines that Papa Parse finds, and equal codes only for equal cells", () => {
    const unit = fc.constantFrom("a", "1", ".", "甲", "😀", " ", "\u00a0", "\r", "\n", ",", ";", ":", "\t", '"');
    const cell = fc.oneof(fc.string({ unit, maxLength: 3 }), fc.constantFrom("7", "x y", "a long cell of many bytes"));
    const grid = fc.array(fc.array(fc.tuple(cell, fc.boolean()), { minLength: 1, maxLength: 4 }), { minLength: 1 });
    const agrees = (cells, delimiter) => {
      // Among tabs, a quoted cell with a line end may be taken for two stray quotes.
      const tamed = (value) => (delimiter === "\t" ? value.replaceAll("\n", "") : value);
      const written = ([value, isQuoted]) =>
        isQuoted || /["\n:]/.test(value) || value.includes(delimiter)
          ? `"${tamed(value).replaceAll('"', '""')}"`
          : value;
      const rows = cells.map((row) => `${row.map(written).join(delimiter)}\n`);
      const block = blockOf(rows.join(""), delimiter);
      // Papa Parse takes one kind of line end, and a quoted cell may hold the other.
      const unmixed = rows.map((row) => row.replace(/\r\n$/, "\n")).join("");
      const { data } = Papa.parse(unmixed, { delimiter, newline: "\n", fastMode: false });
      expect(block.rows).toEqual(data.slice(0, -1));
      expect(block.lines).toEqual(rows.map((_, row) => rows.slice(0, row).join("").split("\n").length));
      const [seen, codes] = [[], new Int32Array(rows.length)];
      block.encode(1, (value) => seen.push(value) - 1, codes);
      expect(Array.from(codes, (code) => seen[code])).toEqual(block.rows.map((row) => row[1]));
    };
    fc.assert(fc.property(grid, fc.constantFrom(",", ";", "\t", "::", "甲"), agrees), { seed: 1, numRuns: 1000 });
  });

  test("stray quotes among tabs swallow no rows below a blank row of another width", () => {
    const text = 'a\tb\n\t\t\n1\t"x\n2\ty"\n';
    expect(blockOf(text, "\t").rows.slice(2)).toEqual([
      ["1", '"x'],
      ["2", 'y"'],
    ]);
    expect(splitRows({ text, line: 1 }, "\t", true).strayLine).toBe(3);
  });

  test("a block keeps its cells, however many others are split after it", () => {
    const blocks = Array.from({ length: 10 }, (_, at) => blockOf(`${"é".repeat(at)},"${at}"\n`, ","));
    expect(blocks.map(({ rows }) => rows)).toEqual(blocks.map((_, at) => [["é".repeat(at), String(at)]]));
  });

  const numbersIn = (cells, mark = ".") => {
    const values = new Float64Array(cells.length);
    blockOf(`${cells.join("\n")}\n`, "\0").readNumbers(0, mark, values);
    return [...values];
  };

  test("reads a number as the plain reader does, or leaves it to that", () => {
    const cell = fc.string({ unit: fc.constantFrom(..."0001123459999.,-+eE x\r"), minLength: 1, maxLength: 22 });
    const short = fc.string({ unit: fc.constantFrom(..."0019.,-+e "), minLength: 1, maxLength: 5 });
    const cells = fc.sample(fc.oneof(cell, short), { seed: 1, numRuns: 30_000 });
    for (const mark of ".,") {
      const read = numbersIn(cells, mark).flatMap((value, at) => (Number.isNaN(value) ? [] : [[cells[at], value]]));
      expect(read.length).toBeGreaterThan(2000);
      expect(read).toEqual(read.map(([text]) => [text, plainNumber(text, 0, text.length, mark.charCodeAt(0))]));
    }
  });

  test("reads every short number itself, whatever its neighbour is", () => {
    const number = fc.stringMatching(/^[ -]?(0|[1-9]\d{0,6})(\.\d{1,6})?$/);
    const cells = fc.sample(fc.oneof(number, fc.constantFrom("", "-", ".", "007", "1.2.3", "1-")), {
      seed: 1,
      numRuns: 9999,
    });
    const expected = cells.map((cell) => (/^[ -]?(0|[1-9]\d*)(\.\d+)?$/.test(cell) ? Number(cell) : Number.NaN));
    expect(numbersIn(cells)).toEqual(expected);
    expect(
      numbersIn(
        cells.map((cell) => cell.replaceAll(".", ",")),
        ",",
      ),
    ).toEqual(expected);
  });

  test("rounds 17 and 18 digits as JavaScript does, and leaves halfway cases alone", () => {
    const digits = fc.sample(fc.bigInt(10n ** 15n, 10n ** 18n), { seed: 1, numRuns: 20_000 }).map(String);
    const cells = digits.map((all, at) => `${all.slice(0, at % 16)}.${all.slice(at % 16)}${at % 3 ? "" : "e-3"}`);
    const values = numbersIn(cells);
    expect(values.filter(Number.isNaN).length).toBeLessThan(0.01 * cells.length);
    expect(values.filter((value, at) => !Number.isNaN(value) && value !== Number(cells[at]))).toEqual([]);
    expect(numbersIn(["4503599627370496.5", "9007199254740993.0"])).toEqual([Number.NaN, Number.NaN]);
  });
});

test("text is written as Papa Parse writes it", () => {
  const unit = fc.constantFrom(..."a1'=-@ ,;|\t\r\n\"\ufeff");
  for (const name of fc.sample(fc.string({ unit, minLength: 1, maxLength: 4 }), { seed: 1, numRuns: 3000 })) {
    const expected = Papa.unparse([[name]], { escapeFormulae: FORMULA, quotes: /[;\t|]/.test(name) });
    expect(toCsv({ names: [name], columns: [], rows: 0 })).toBe(`${expected}\n`);
  }
});

test("equal texts get equal codes, however many there are and however they are padded", async () => {
  const unit = fc.constantFrom("a", "b", "c", "1", "é", "e\u0301", " ", "甲", "a longer run");
  const cells = fc.sample(fc.string({ unit, maxLength: 7 }), { seed: 1, numRuns: 30_000 });
  const text = `n,text\n${lines(cells.length, (row) => `${row},${cells[row]}`)}`;
  const { levels, codes } = (await readTable(bytes(text), { types: { text: "text" } })).columns[1];
  const expected = cells.map((cell) => cell.trim().normalize() || undefined);
  expect(levels).toEqual([...new Set(expected)].filter(Boolean));
  expect(Array.from(codes, (code) => levels[code])).toEqual(expected);
});

test("numbers in JSON read as their text does", async () => {
  const edges = [0, 1.234, 1e-7, 999_999_999_999_999, 1e15, 1e21, null];
  const all = [...edges, ...fc.sample(fc.double({ min: -1e14, max: 1e14, noNaN: true }), { seed: 1, numRuns: 300 })];
  for (const values of [all, all.filter((value) => value !== 1e15), [1, 2, 3], [1, 1e15]]) {
    const records = (spell) => lines(values.length, (row) => JSON.stringify({ x: values[row] && spell(values[row]) }));
    const options = { format: "jsonl", strays: "note" };
    expect(await read(records(Number), options)).toEqual(await read(records(cellText), options));
  }
});

test("a quote left open in the first row does not hide the delimiter", async () => {
  for (const text of [CLEAN, semicolons]) await expect(read(`"${text}`)).rejects.toThrow(/line 1: A cell opens with/);
  expect((await read(`"${CLEAN.replaceAll(",", "\t")}`)).slice(1)).toEqual(EXPECTED.slice(1));
});

describe("encodings", () => {
  const gbk = Uint8Array.from([0xba, 0xc3, 0xb9, 0xcf, 0x0a, 0xca, 0xc7, 0x0a]);

  test("the option names one", async () => {
    expect(await read(gbk, { encoding: "gbk" })).toEqual([["好瓜", "category", "是"]]);
    expect(await read(Uint8Array.from([0x61, 0x0a, 0x80]), { encoding: "windows-1252" })).toEqual([
      ["a", "category", "€"],
    ]);
  });

  test("undecodable bytes name the option", async () => {
    await expect(read(gbk)).rejects.toThrow("encoding: ");
    await expect(read(Buffer.from("a,b\n1,2\n", "utf16le"))).rejects.toThrow('encoding: "utf-16le"');
    await expect(read(CLEAN, { encoding: "klingon" })).rejects.toThrow(OptionError);
  });
});

test.each(
  [
    ["", FileError, /empty/],
    [`${CLEAN}Di,1.5\n`, FileError, /line 5: .*2 cells, but the header has 3/],
    [`${CLEAN}Di,1.5,Rome,Italy\n`, FileError, /line 5: .*4 cells.*`delimiter`/],
    ["x\n1,5\n2,5\n", FileError, /"1,5" may be one number or two.*decimal: ","/],
    ["%PDF-1.7", FileError, /PDF/],
    [",a".repeat(100_001), LimitError, /100000 columns/],
    ["a".repeat(2 ** 25 + 2 ** 17), LimitError, /line 1: .*longer/],
  ].map(([text, kind, message]) => ({ text, kind, message })),
)("refuses: $message", async ({ text, kind, message }) => {
  const error = await read(text).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(kind);
  expect(error.message).toMatch(message);
});

test("options are checked", async () => {
  await expect(read(CLEAN, { seperator: ";" })).rejects.toThrow(/no option "seperator".*delimiter/);
  await expect(read(CLEAN, { types: { city: "words" } })).rejects.toThrow(OptionError);
  await expect(read(CLEAN, { types: { town: "text" } })).rejects.toThrow('no column "town"');
});

test("any text gives a table or a FileError", async () => {
  const unit = fc.constantFrom(...'1a,;\t "\n\n\r#-.{[@%:'.split(""), "NA", "2024-01-31");
  const property = fc.asyncProperty(fc.string({ unit, maxLength: 30 }), async (text) => {
    await readTable(bytes(text)).catch((error) => expect(error).toBeInstanceOf(FileError));
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});
