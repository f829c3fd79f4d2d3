import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { build } from "vite";
import { expect, onTestFinished } from "vitest";
import { select } from "./browsers.js";
import { serve } from "./chromium.js";
import { ROOT, userProject } from "./user-project.js";

/** Builds the page and serves it. */
export async function servePlayground() {
  const { folder, remove } = userProject();
  const outDir = `${folder}/site`;
  await build({ configFile: `${ROOT}playground/vite.config.ts`, logLevel: "silent", build: { outDir } });
  const server = await serve(outDir);
  return { ...server, close: () => [server.close(), remove()] };
}

/** Engines may round exp and log differently in the last place. */
const rounded = (lines) => lines.map((line) => line.replace(/\d+\.\d+/g, (figure) => Number(figure).toPrecision(9)));

export async function expectSameAsCopiedCode(playground) {
  const answers = await playground.answers();
  expect(await playground.error()).toBe("");
  expect(answers).not.toEqual([]);
  expect(rounded(await playground.runCopiedCode())).toEqual(rounded(answers));
}

/** Uses the page as a person would. Each action waits until its result is on show. Files and downloads need Chromium. */
export class Playground {
  /** Uncaught errors and console errors. */
  problems = [];
  /** The address of every request, the worker's too. */
  requests = [];

  static async open(browser, url, settings = {}) {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport: { width: 1400, height: 900 }, permissions, ...settings });
    const playground = new Playground(await context.newPage());
    context.on("request", (request) => playground.requests.push(request.url()));
    await playground.page.goto(url);
    await playground.settled();
    return playground;
  }

  constructor(page) {
    this.page = page;
    page.on("pageerror", (error) => this.problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && this.problems.push(message.text()));
  }

  close() {
    return this.page.context().close();
  }

  async settled() {
    await this.page.waitForFunction(() => document.querySelector("main").ariaBusy === "false");
  }

  async choose(id, value) {
    await select(this.page, `#${id}`, value);
    await this.settled();
  }

  async click(selector, options) {
    await this.page.click(selector, options);
    await this.settled();
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settled();
  }

  async goToStep(index) {
    const slide = (slider, value) => Object.assign(slider, { value }).dispatchEvent(new Event("input"));
    await this.page.$eval("#step", slide, index);
    await this.settled();
  }

  /** Clicks at shares of the plot's width and height, from the top left. */
  async clickPlot(across, down) {
    const { x, y, width, height } = await this.page.$eval('#stage [aria-label="frame"]', (frame) => {
      scrollTo(0, 0);
      return frame.getBoundingClientRect().toJSON();
    });
    await this.page.mouse.click(x + across * width, y + down * height);
    await this.settled();
  }

  /** Does what the browser's own buttons do, or pasting an address. `step` is -1 for Back. */
  async move(step) {
    await this.page.evaluate((to) => {
      const moved = new Promise((resolve) => addEventListener("popstate", () => resolve(), { once: true }));
      if (typeof to === "number") history.go(to);
      else location.hash = to;
      return moved;
    }, step);
    await this.settled();
  }

  address() {
    return this.page.evaluate(() => location.href);
  }

  async openFile(name, content) {
    await this.page.setInputFiles("#file", { name, mimeType: "text/plain", buffer: Buffer.from(content) });
    await this.settled();
  }

  /** It does not wait for the result. */
  drop(name, text) {
    return this.page.evaluate(
      ([name, text]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], name));
        dispatchEvent(Object.assign(new Event("drop"), { dataTransfer: transfer }));
      },
      [name, text],
    );
  }

  async dropFile(name, text) {
    await this.drop(name, text);
    await this.settled();
  }

  text(selector) {
    return this.page.$eval(selector, (element) => element.textContent);
  }

  count(selector) {
    return this.page.$$eval(selector, (elements) => elements.length);
  }

  /** The error on show, or "". */
  error() {
    return this.page.$eval("#error", (element) => (element.hidden ? "" : element.textContent));
  }

  /** The shapes in the main picture, to tell whether it changed. */
  picture() {
    return this.page.$eval("#stage", (stage) => stage.innerHTML.replace(/plot-clip-\d+/g, ""));
  }

  /** Each answer's label and exact figures, as the copied code prints them. */
  answers() {
    return this.page.$$eval("#answers div", (answers) =>
      answers.map((answer) => `${answer.querySelector("dt").textContent}: ${answer.querySelector("data").value}`),
    );
  }

  async download() {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.page.click("#download")]);
    return download;
  }

  /** Downloads the data into a new project, runs the copied code there with Node, and gives the lines it prints. */
  async runCopiedCode() {
    const { folder, remove } = userProject();
    onTestFinished(remove);
    const download = await this.download();
    await download.saveAs(join(folder, download.suggestedFilename()));
    await this.page.click("#copy");
    await this.page.getByText("Copied.").waitFor();
    writeFileSync(join(folder, "copied.mjs"), await this.page.evaluate(() => navigator.clipboard.readText()));
    const env = { ...process.env, FORCE_COLOR: "0" };
    const { stdout } = await promisify(execFile)(process.execPath, ["copied.mjs"], { cwd: folder, env });
    return stdout.trim().split("\n");
  }
}
