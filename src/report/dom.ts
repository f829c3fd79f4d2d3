/** Pages and pictures are built as elements, never as markup, so users' text cannot become anything but text. */

export type Child = Node | string | undefined;
export type Attributes = Readonly<Record<string, string | number>>;
export type Make = (tag: string, attributes?: Attributes, ...children: Child[]) => Element;

export const SVG_NAMESPACE = "http://www.w3.org/2000/svg";

export function htmlMaker(document: Document): Make {
  return (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
}

export function svgMaker(document: Document): Make {
  return (tag, attributes, ...children) => fill(document.createElementNS(SVG_NAMESPACE, tag), attributes, children);
}

function fill(element: Element, attributes: Attributes = {}, children: readonly Child[]): Element {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  for (const child of children) if (child !== undefined) element.append(child);
  return element;
}
