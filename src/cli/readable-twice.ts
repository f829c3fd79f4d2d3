import type { Chunks, Content } from "../io/input/bytes.js";

/** A pipe cannot be opened again, so what the first reader takes is kept for the second. Neither closes the source. */
export function readableTwice(content: Content): { first: Content; second: Content; close(): unknown } {
  if (content instanceof Uint8Array) return { first: content, second: content, close: () => undefined };
  const source = content[Symbol.asyncIterator]();
  const taken: Promise<IteratorResult<Uint8Array>>[] = [];
  const chunksFrom = (next: typeof source.next): Chunks =>
    Object.assign({ [Symbol.asyncIterator]: () => ({ next }) }, "slices" in content && { slices: content.slices });
  return {
    first: chunksFrom(() => taken[taken.push(source.next()) - 1]),
    second: chunksFrom(() => taken.shift() ?? source.next()),
    close: () => source.return?.(),
  };
}
