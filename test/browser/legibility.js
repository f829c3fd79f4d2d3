// Measures, in the browser, how well each text on a page can be read.

/** Every text on show: its size in pixels as drawn, its contrast by WCAG 2, and whether any of it is cut off. */
export function measureTexts(page) {
  return page.evaluate(() => {
    const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
    /** The relative luminance of these colours, each painted over the last. */
    function luminance(layers) {
      for (const [colour, opacity = 1] of [["white"], ...layers]) {
        Object.assign(canvas, { fillStyle: colour, globalAlpha: opacity }).fillRect(0, 0, 1, 1);
      }
      const [red, green, blue] = Array.from(canvas.getImageData(0, 0, 1, 1).data, (byte) => byte / 255).map((level) =>
        level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4,
      );
      return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
    }
    const ancestry = (element) => (element ? [...ancestry(element.parentElement), element] : []);

    function measure(node) {
      const element = node.parentElement;
      const style = getComputedStyle(element);
      const isDrawn = element instanceof SVGElement;
      const behind = ancestry(element).map((each) => [getComputedStyle(each).backgroundColor]);
      // Reversed text lies on a disc of ink, which is its sibling.
      if (element.closest(".reversed")) behind.push([style.color]);
      const ink = isDrawn
        ? [style.fill.replace(/currentcolor/i, style.color), Number(style.fillOpacity)]
        : [style.color];
      const [darker, lighter] = [luminance(behind), luminance([...behind, ink])].sort((a, b) => a - b);
      const { a, b } = isDrawn ? element.getScreenCTM() : { a: 1, b: 0 };
      const range = new Range();
      range.selectNodeContents(node);
      const box = (isDrawn ? element : range).getBoundingClientRect();
      const frame = element.closest("svg, section, body").getBoundingClientRect();
      // What a box scrolls to is still there to read.
      const scrolls = !isDrawn && element.closest(".scroll");
      return {
        text: node.textContent,
        title: element.closest("section")?.querySelector("h2")?.textContent,
        size: Number.parseFloat(style.fontSize) * Math.hypot(a, b),
        contrast: (lighter + 0.05) / (darker + 0.05),
        isCut: !scrolls && (box.left < frame.left - 1 || box.right > frame.right + 1 || box.bottom > frame.bottom + 1),
      };
    }

    const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
    const measured = [];
    while (walker.nextNode()) {
      const { textContent, parentElement } = walker.currentNode;
      const isHidden =
        parentElement.closest("style, title, option, .unseen, :disabled") || !parentElement.checkVisibility();
      if (textContent.trim() && !isHidden && parentElement.getClientRects().length > 0)
        measured.push(measure(walker.currentNode));
    }
    return measured;
  });
}

const SMALLEST_TEXT = 11;
/** WCAG's level AA. */
const LEAST_CONTRAST = 4.5;

export function illegible(texts) {
  return texts.filter(({ size, contrast, isCut }) => !(size >= SMALLEST_TEXT && contrast >= LEAST_CONTRAST) || isCut);
}

export function scrollsSideways(page) {
  return page.evaluate(() => document.documentElement.scrollWidth > innerWidth);
}
