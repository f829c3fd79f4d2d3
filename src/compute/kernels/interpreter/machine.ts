/** A step of the interpreter. Its arguments are byte offsets of registers, unless its own parameters say otherwise. */
export type Operation = (to: number, a: number, b: number, c: number) => void;

/** Every register can hold a vector. */
export const REGISTER_BYTES = 16;
/** Each value in each kernel has a register of its own, and all the kernels together fill under a quarter of this. */
const FILE_BYTES = 2 ** 20;

export type Machine = ReturnType<typeof createMachine>;

/** The registers, read and written as any type, and the moves between them and a kernel's memory. */
export function createMachine() {
  const file = new ArrayBuffer(FILE_BYTES);
  const [bytes, shorts, ints] = [new Int8Array(file), new Int16Array(file), new Int32Array(file)];
  const [longs, floats, doubles] = [new BigInt64Array(file), new Float32Array(file), new Float64Array(file)];
  const noMemory = new DataView<ArrayBuffer>(new ArrayBuffer(0));
  let memory = noMemory;
  let used = REGISTER_BYTES;
  const u32 = (at: number) => ints[at >> 2] >>> 0;

  return {
    bytes,
    /** The first register, where a call leaves its result. */
    returned: 0,
    newRegister(): number {
      if (used === FILE_BYTES) throw new Error("The kernels need more registers than the interpreter has.");
      used += REGISTER_BYTES;
      return used - REGISTER_BYTES;
    },
    useMemory(view = noMemory) {
      memory = view;
    },

    i8: (at: number) => bytes[at],
    i16: (at: number) => shorts[at >> 1],
    i32: (at: number) => ints[at >> 2],
    u32,
    i64: (at: number) => longs[at >> 3],
    u64: (at: number) => BigInt.asUintN(64, longs[at >> 3]),
    f32: (at: number) => floats[at >> 2],
    f64: (at: number) => doubles[at >> 3],
    setI16(at: number, value: number) {
      shorts[at >> 1] = value;
    },
    setI32(at: number, value: number | boolean) {
      ints[at >> 2] = +value;
    },
    setI64(at: number, value: bigint) {
      longs[at >> 3] = value;
    },
    setF32(at: number, value: number) {
      floats[at >> 2] = value;
    },
    setF64(at: number, value: number) {
      doubles[at >> 3] = value;
    },

    // Moves go by integers, since a NaN that passes through a JavaScript number may lose its bits.
    copy(to: number, from: number) {
      ints[to >> 2] = ints[from >> 2];
      ints[(to >> 2) + 1] = ints[(from >> 2) + 1];
      ints[(to >> 2) + 2] = ints[(from >> 2) + 2];
      ints[(to >> 2) + 3] = ints[(from >> 2) + 3];
    },
    copyLane(to: number, from: number, size: number) {
      if (size === 1) bytes[to] = bytes[from];
      else for (let at = 0; at < size; at += 4) ints[(to + at) >> 2] = ints[(from + at) >> 2];
    },
    load(to: number, address: number, offset: number, size: number) {
      const start = u32(address) + offset;
      if (size === 2) shorts[to >> 1] = memory.getInt16(start, true);
      else for (let at = 0; at < size; at += 4) ints[(to + at) >> 2] = memory.getInt32(start + at, true);
    },
    loadSignedByte(to: number, address: number, offset: number) {
      ints[to >> 2] = memory.getInt8(u32(address) + offset);
    },
    loadUnsigned(to: number, address: number, offset: number, size: number) {
      const start = u32(address) + offset;
      ints[to >> 2] = size === 1 ? memory.getUint8(start) : memory.getUint16(start, true);
    },
    storeByte(from: number, address: number, offset: number) {
      memory.setInt8(u32(address) + offset, bytes[from]);
    },
    store(from: number, address: number, offset: number, size: number) {
      const start = u32(address) + offset;
      for (let at = 0; at < size; at += 4) memory.setInt32(start + at, ints[(from + at) >> 2], true);
    },
    fill(address: number, value: number, count: number) {
      new Uint8Array(memory.buffer, u32(address), u32(count)).fill(u32(value));
    },
  };
}
