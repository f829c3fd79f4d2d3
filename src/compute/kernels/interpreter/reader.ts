/** Reads the WebAssembly binary format: https://webassembly.github.io/spec/core/binary/ */
export class Reader {
  readonly #bytes: Uint8Array;
  #at = 0;

  constructor(bytes: Uint8Array) {
    this.#bytes = bytes;
  }

  get done(): boolean {
    return this.#at >= this.#bytes.length;
  }

  byte(): number {
    return this.#bytes[this.#at++];
  }

  bytes(count: number): Uint8Array {
    this.#at += count;
    return this.#bytes.subarray(this.#at - count, this.#at);
  }

  unsigned(): number {
    return Number(this.#leb128()[0]);
  }

  signed(): bigint {
    const [value, bits] = this.#leb128();
    return BigInt.asIntN(bits, value);
  }

  /** Bytes that follow their count. */
  sized(): Uint8Array {
    return this.bytes(this.unsigned());
  }

  /** Items that follow their count. */
  list<Item>(read: () => Item): Item[] {
    return Array.from({ length: this.unsigned() }, read);
  }

  /** Seven bits to a byte, lowest first. The eighth says that another byte follows. */
  #leb128(): [value: bigint, bits: number] {
    let value = 0n;
    for (let bits = 0; ; bits += 7) {
      const byte = this.byte();
      value |= BigInt(byte & 0x7f) << BigInt(bits);
      if (byte < 0x80) return [value, bits + 7];
    }
  }
}
