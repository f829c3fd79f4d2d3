// Chromium and Firefox behind one door, for the tests that run in both.
import { findProgram, launchChromium } from "./chromium.js";

/** Firefox cannot be told a page's theme over WebDriver BiDi, so the whole browser has one. */
const FIREFOX_THEMES = { dark: 0, light: 1 };

async function chromium(colorScheme) {
  const browser = await launchChromium();
  return { newPage: (viewport) => browser.newPage({ viewport, colorScheme }), close: () => browser.close() };
}

/** Playwright drives only its own build of Firefox, and Puppeteer any. */
async function firefox(colorScheme) {
  const executablePath = findProgram(["firefox-esr", "firefox"], process.env.OREBODY_FIREFOX);
  if (!executablePath) throw new Error("Firefox was not found: install it on the PATH, or set OREBODY_FIREFOX.");
  const { launch } = await import("puppeteer-core");
  const extraPrefsFirefox = { "layout.css.prefers-color-scheme.content-override": FIREFOX_THEMES[colorScheme] };
  const browser = await launch({ browser: "firefox", executablePath, extraPrefsFirefox });
  async function newPage(viewport) {
    const page = await browser.newPage();
    await page.setViewport(viewport);
    return page;
  }
  return { newPage, close: () => browser.close() };
}

const LAUNCHERS = { chromium, firefox };

export const BROWSERS = Object.keys(LAUNCHERS);

/**
 * `open` gives a Playwright page or a Puppeteer one. Keep to what they share: goto, reload, goBack, url, click, mouse,
 * keyboard, $eval, $$eval, evaluate with one argument, waitForFunction with none, pdf and close.
 * `problems` lists the uncaught errors and console errors of all its pages.
 */
export async function launchBrowser(name, { colorScheme = "light" } = {}) {
  const { newPage, close } = await LAUNCHERS[name](colorScheme);
  const problems = [];
  async function open(url, { width = 1280, height = 800 } = {}) {
    const page = await newPage({ width, height });
    page.on("pageerror", (error) => problems.push(error.message));
    page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
    await page.goto(url);
    return page;
  }
  return { open, problems, close };
}

/** Picks an option of a select, which the two drivers do in different words. */
export function select(page, selector, value) {
  return page.selectOption ? page.selectOption(selector, value) : page.select(selector, value);
}
