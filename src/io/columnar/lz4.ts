/**
 * LZ4's frame format, the default of Feather files. Parquet's decoders take single blocks only, while a frame's blocks
 * copy from those before them. Checksums are passed over. See lz4_Frame_format.md and lz4_Block_format.md at lz4.org.
 */
const MAGIC = 0x184d2204;
const [HAS_BLOCK_CHECKSUMS, HAS_CONTENT_SIZE] = [0x10, 0x08];
/** The top bit of a block's size marks bytes that were stored as they are. */
const STORED = 2 ** 31;
const SHORTEST_MATCH = 4;

export function decompressLz4Frame(packed: Uint8Array, length: number): Uint8Array {
  const view = new DataView(packed.buffer, packed.byteOffset, packed.length);
  if (view.getUint32(0, true) !== MAGIC) throw new Error("not an LZ4 frame");
  const flags = packed[4];
  const plain = new Uint8Array(length);
  let filled = 0;
  let at = flags & HAS_CONTENT_SIZE ? 15 : 7;
  for (let size = view.getUint32(at, true); size !== 0; size = view.getUint32(at, true)) {
    const block = packed.subarray(at + 4, at + 4 + (size % STORED));
    if (size >= STORED) plain.set(block, filled);
    filled = size >= STORED ? filled + block.length : unpackBlock(block, plain, filled);
    at += 4 + block.length + (flags & HAS_BLOCK_CHECKSUMS ? 4 : 0);
  }
  return plain.subarray(0, filled);
}

/** A block alternates between bytes as they are and a copy of earlier output. Gives the new end of the output. */
function unpackBlock(block: Uint8Array, plain: Uint8Array, start: number): number {
  let [at, filled] = [0, start];
  while (at < block.length) {
    const token = block[at++];
    // A length of 15 goes on in the next bytes, up to the first that is not 255.
    let literals = token >> 4;
    for (let more = literals === 15; more; more = block[at++] === 255) literals += block[at];
    if (!(at + literals <= block.length && filled + literals <= plain.length)) throw new Error("a bad LZ4 length");
    while (literals-- > 0) plain[filled++] = block[at++];
    if (at === block.length) break;
    const distance = block[at++] | (block[at++] << 8);
    let copied = token & 15;
    for (let more = copied === 15; more; more = block[at++] === 255) copied += block[at];
    const end = filled + copied + SHORTEST_MATCH;
    if (!(distance > 0 && distance <= filled && end <= plain.length)) throw new Error("a bad LZ4 match");
    for (; filled < end; filled++) plain[filled] = plain[filled - distance];
  }
  return filled;
}
