import { describe, expect, test } from "vitest";
import { notesOf, read } from "./support.js";

describe("date patterns", () => {
  const dated = async (pattern, cell, options) =>
    (await read(`@relation r\n@attribute d date "${pattern}"\n@data\n"${cell}"\n`, options))[0][2];

  test.each([
    ["yyyy-MM-dd kk:mm", "2023-05-06 17:45", "2023-05-06T17:45:00.000Z"],
    ["yyyy-MM-dd kk:mm", "2023-05-06 24:10", "2023-05-06T00:10:00.000Z"],
    ["d/M/yy K:mm a", "6/5/23 0:05 PM", "2023-05-06T12:05:00.000Z"],
    ["a h:mm dd.MM.yyyy", "AM 12:05 06.05.2023", "2023-05-06T00:05:00.000Z"],
    ["yyyy/D", "2023/60", "2023-03-01"],
    ["yyyyDDD", "2020366", "2020-12-31"],
    ["yyyyMMddHHmmssSSS", "20230506070809010", "2023-05-06T07:08:09.010Z"],
    ["EEEE, d LLLL yyyy", "Saturday, 6 May 2023", "2023-05-06"],
    ["dd MMM yyyy h 'o''clock' a", "06 Sep 2023 5 o'clock pm", "2023-09-06T17:00:00.000Z"],
    ["MMM d, ''yy", "May 6, '99", "1999-05-06"],
    ["dd.MM.yyyy'T'HH:mmXXX", "06.05.2023T01:00+05:30", "2023-05-05T19:30:00.000Z"],
    ["dd.MM.yyyy HH:mm Z", "06.05.2023 01:00 -0800", "2023-05-06T09:00:00.000Z"],
    ["EEE MMM dd HH:mm:ss z yyyy", "Sat May 06 01:00:00 GMT+2:00 2023", "2023-05-05T23:00:00.000Z"],
  ])("%s reads %s as Java does", async (pattern, cell, expected) => {
    expect(await dated(pattern, cell)).toBe(expected);
  });

  test.each(["YYYY-MM-DD", "yyyy-mm-dd", "%Y-%m-%d"])("an ISO date stands under the mistaken %s", async (pattern) => {
    expect(await dated(pattern, "2023-05-06")).toBe("2023-05-06");
  });

  test.each([
    ["YYYY-'W'ww-u", "2023-W18-6"],
    ["yyyy-ww", "2023-18"],
    ["dd/mm/yyyy", "06/05/2023"],
    ["dd/MM/yyyy HH:MM", "06/05/2023 10:11"],
    ["dd/MM/yyyy hh:mm", "06/05/2023 12:30"],
    ["dd/MM/yyyy", "05/31/2023"],
    ["dd/MM/yyyy", "05/31/2023 10:00"],
    ["yyyy-dd-MM", "2023-05-06 10:00"],
    ["yyyy-DDD", "2023-366"],
    ["yyyy-MM-dd HH:mm z", "2023-05-06 10:00 CST"],
  ])("%s refuses %s, and is named", async (pattern, cell) => {
    await expect(dated(pattern, cell)).rejects.toThrow(`the date pattern "${pattern}"`);
  });

  test("a declared gap need not follow the pattern", async () => {
    const text = '@relation r\n@attribute d date "yyyy-DDD"\n@data\n2023-032\nnever\n';
    expect(await read(text, { missing: ["never"] })).toEqual([["d", "date", "2023-02-01", null]]);
  });
});

test("weights of attributes are neither categories nor patterns", async () => {
  const attributes = ["n real {3}", "c {p,q} {0.25}", "one {2}", "d date {2}", "e date 'dd.MM.yyyy' {2}"];
  const text = `@relation r\n${attributes.map((line) => `@attribute ${line}\n`).join("")}@data\n1,q,2,2023-05-06,07.05.2023\n`;
  expect((await read(text)).map((column) => column[2])).toEqual([1, "q", "2", "2023-05-06", "2023-05-07"]);
  expect(await notesOf(text)).toContain("attributes have weights");
  await expect(read(text.replace("1,q", "1,0.25"))).rejects.toThrow(/not among the values/);
});

test("octal and Unicode escapes, in names, categories and values", async () => {
  const text = String.raw`@relation r
@attribute 'a\361o' {'\u00fcber'}
@attribute s string
@data
über,'\1011\477\f\\101\%'
`;
  expect(await read(text)).toEqual([
    ["año", "category", "über"],
    ["s", "text", "A1'7\f\\101%"],
  ]);
});
