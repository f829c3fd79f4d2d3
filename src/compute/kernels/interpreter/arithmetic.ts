/**
 * WebAssembly's arithmetic, to the bit, as far as the kernels use it. The opcodes' names are in the specification's
 * index of instructions. A test compares every entry with the engine's own.
 */
import { type Machine, type Operation, REGISTER_BYTES } from "./machine.js";

/** By opcode, where 0xfd is the prefix of SIMD. An operation takes as many values as it has parameters after `to`. */
export type Arithmetic = Record<number, Operation | [lanes: number, onOneLane: Operation]>;

const clamp = (value: number, bits: number) => Math.max(-(2 ** (bits - 1)), Math.min(2 ** (bits - 1) - 1, value));
const trailingZeros = (word: number) => (word === 0 ? 32 : 31 - Math.clz32(word & -word));

/** Halves go to the even neighbour, where `Math.round` sends them up. */
function nearest(value: number): number {
  const rounded = Math.round(value);
  return rounded - value === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

export function arithmeticOn(machine: Machine): Arithmetic {
  const { bytes, i8, i16, i32, u32, i64, u64, f32, f64, setI16, setI32, setI64, setF32, setF64, copyLane } = machine;
  const setMask = (to: number, holds: boolean) => setI32(to, holds ? -1 : 0);
  const setWideMask = (to: number, holds: boolean) => {
    setMask(to, holds);
    setMask(to + 4, holds);
  };
  const setByte = (to: number, value: number) => {
    bytes[to] = value;
  };
  const eachLane = (size: number, visit: (at: number) => void) => {
    for (let at = 0; at < REGISTER_BYTES; at += size) visit(at);
  };
  const splat = (to: number, a: number, size: number) => {
    for (let at = 0; at < REGISTER_BYTES; at += size) copyLane(to + at, a, size);
  };
  const signBits = (a: number, size: number) => {
    let mask = 0;
    for (let at = REGISTER_BYTES - 1; at >= 0; at -= size) mask = mask * 2 + Number(i8(a + at) < 0);
    return mask;
  };
  /** Byte `at` of two vectors laid end to end. */
  const joined = (a: number, b: number, at: number) => (at < REGISTER_BYTES ? a + at : b + at - REGISTER_BYTES);
  const sameBits: Operation = (to, a) => copyLane(to, a, 8);

  const scalars: Record<number, Operation> = {
    27: (to, a, b, c) => machine.copy(to, i32(c) ? a : b),
    69: (to, a) => setI32(to, i32(a) === 0),
    70: (to, a, b) => setI32(to, i32(a) === i32(b)),
    71: (to, a, b) => setI32(to, i32(a) !== i32(b)),
    72: (to, a, b) => setI32(to, i32(a) < i32(b)),
    73: (to, a, b) => setI32(to, u32(a) < u32(b)),
    74: (to, a, b) => setI32(to, i32(a) > i32(b)),
    75: (to, a, b) => setI32(to, u32(a) > u32(b)),
    76: (to, a, b) => setI32(to, i32(a) <= i32(b)),
    77: (to, a, b) => setI32(to, u32(a) <= u32(b)),
    78: (to, a, b) => setI32(to, i32(a) >= i32(b)),
    79: (to, a, b) => setI32(to, u32(a) >= u32(b)),
    80: (to, a) => setI32(to, i64(a) === 0n),
    81: (to, a, b) => setI32(to, i64(a) === i64(b)),
    82: (to, a, b) => setI32(to, i64(a) !== i64(b)),
    97: (to, a, b) => setI32(to, f64(a) === f64(b)),
    98: (to, a, b) => setI32(to, f64(a) !== f64(b)),
    99: (to, a, b) => setI32(to, f64(a) < f64(b)),
    100: (to, a, b) => setI32(to, f64(a) > f64(b)),
    101: (to, a, b) => setI32(to, f64(a) <= f64(b)),
    102: (to, a, b) => setI32(to, f64(a) >= f64(b)),
    103: (to, a) => setI32(to, Math.clz32(i32(a))),
    104: (to, a) => setI32(to, trailingZeros(i32(a))),
    105: (to, a) => setI32(to, u32(a).toString(2).replaceAll("0", "").length),
    106: (to, a, b) => setI32(to, i32(a) + i32(b)),
    107: (to, a, b) => setI32(to, i32(a) - i32(b)),
    108: (to, a, b) => setI32(to, Math.imul(i32(a), i32(b))),
    109: (to, a, b) => setI32(to, i32(a) / i32(b)),
    113: (to, a, b) => setI32(to, i32(a) & i32(b)),
    114: (to, a, b) => setI32(to, i32(a) | i32(b)),
    115: (to, a, b) => setI32(to, i32(a) ^ i32(b)),
    116: (to, a, b) => setI32(to, i32(a) << i32(b)),
    117: (to, a, b) => setI32(to, i32(a) >> i32(b)),
    118: (to, a, b) => setI32(to, i32(a) >>> i32(b)),
    122: (to, a) => setI64(to, BigInt(i32(a) ? trailingZeros(i32(a)) : 32 + trailingZeros(i32(a + 4)))),
    123: (to, a) => setI64(to, BigInt(u64(a).toString(2).replaceAll("0", "").length)),
    124: (to, a, b) => setI64(to, i64(a) + i64(b)),
    125: (to, a, b) => setI64(to, i64(a) - i64(b)),
    126: (to, a, b) => setI64(to, i64(a) * i64(b)),
    131: (to, a, b) => setI64(to, i64(a) & i64(b)),
    132: (to, a, b) => setI64(to, i64(a) | i64(b)),
    133: (to, a, b) => setI64(to, i64(a) ^ i64(b)),
    134: (to, a, b) => setI64(to, i64(a) << BigInt(i32(b) & 63)),
    135: (to, a, b) => setI64(to, i64(a) >> BigInt(i32(b) & 63)),
    136: (to, a, b) => setI64(to, u64(a) >> BigInt(i32(b) & 63)),
    145: (to, a) => setF32(to, Math.sqrt(f32(a))),
    146: (to, a, b) => setF32(to, f32(a) + f32(b)),
    147: (to, a, b) => setF32(to, f32(a) - f32(b)),
    148: (to, a, b) => setF32(to, f32(a) * f32(b)),
    149: (to, a, b) => setF32(to, f32(a) / f32(b)),
    153: (to, a) => setF64(to, Math.abs(f64(a))),
    154: (to, a) => setF64(to, -f64(a)),
    159: (to, a) => setF64(to, Math.sqrt(f64(a))),
    160: (to, a, b) => setF64(to, f64(a) + f64(b)),
    161: (to, a, b) => setF64(to, f64(a) - f64(b)),
    162: (to, a, b) => setF64(to, f64(a) * f64(b)),
    163: (to, a, b) => setF64(to, f64(a) / f64(b)),
    164: (to, a, b) => setF64(to, Math.min(f64(a), f64(b))),
    165: (to, a, b) => setF64(to, Math.max(f64(a), f64(b))),
    166: (to, a, b) => setF64(to, i32(b + 4) < 0 ? -Math.abs(f64(a)) : Math.abs(f64(a))),
    167: (to, a) => setI32(to, i32(a)),
    172: (to, a) => setI64(to, BigInt(i32(a))),
    173: (to, a) => setI64(to, BigInt(u32(a))),
    182: (to, a) => setF32(to, f64(a)),
    183: (to, a) => setF64(to, i32(a)),
    185: (to, a) => setF64(to, Number(i64(a))),
    187: (to, a) => setF64(to, f32(a)),
    189: sameBits,
    191: sameBits,
    64514: (to, a) => setI32(to, clamp(f64(a), 32)),
  };

  return {
    ...scalars,
    64782: (to, a, b) => {
      const picked = bytes
        .slice(b, b + REGISTER_BYTES)
        .map((at) => (at >= 0 && at < REGISTER_BYTES ? bytes[a + at] : 0));
      bytes.set(picked, to);
    },
    64783: (to, a) => splat(to, a, 1),
    64785: (to, a) => splat(to, a, 4),
    64786: (to, a) => splat(to, a, 8),
    64787: (to, a) => splat(to, a, 4),
    64788: (to, a) => splat(to, a, 8),
    64803: [16, (to, a, b) => setByte(to, -(bytes[a] === bytes[b]))],
    64804: [16, (to, a, b) => setByte(to, -(bytes[a] !== bytes[b]))],
    64823: [4, (to, a, b) => setMask(to, i32(a) === i32(b))],
    64827: [4, (to, a, b) => setMask(to, i32(a) > i32(b))],
    64835: [4, (to, a, b) => setMask(to, f32(a) < f32(b))],
    64836: [4, (to, a, b) => setMask(to, f32(a) > f32(b))],
    64837: [4, (to, a, b) => setMask(to, f32(a) <= f32(b))],
    64839: [2, (to, a, b) => setWideMask(to, f64(a) === f64(b))],
    64841: [2, (to, a, b) => setWideMask(to, f64(a) < f64(b))],
    64842: [2, (to, a, b) => setWideMask(to, f64(a) > f64(b))],
    64845: [4, (to, a) => setI32(to, ~i32(a))],
    64846: [4, scalars[0x71]],
    64847: [4, (to, a, b) => setI32(to, i32(a) & ~i32(b))],
    64848: [4, scalars[0x72]],
    64849: [4, scalars[0x73]],
    64850: [4, (to, a, b, c) => setI32(to, (i32(a) & i32(c)) | (i32(b) & ~i32(c)))],
    64851: (to, a) => setI32(to, (i32(a) | i32(a + 4) | i32(a + 8) | i32(a + 12)) !== 0),
    64862: (to, a) => eachLane(4, (at) => setF32(to + at, at < 8 ? f64(a + 2 * at) : 0)),
    64863: (to, a) => eachLane(8, (at) => setF64(to + at, f32(a + at / 2))),
    64864: [16, (to, a) => setByte(to, Math.abs(i8(a)))],
    64868: (to, a) => setI32(to, signBits(a, 1)),
    64869: (to, a, b) => {
      for (let at = 0; at < REGISTER_BYTES; at++) bytes[to + at] = clamp(i16(joined(a, b, 2 * at)), 8);
    },
    64874: [4, (to, a) => setF32(to, nearest(f32(a)))],
    64883: [16, (to, a, b) => setByte(to, Math.max(0, (bytes[a] & 255) - (bytes[b] & 255)))],
    64889: [16, (to, a, b) => setByte(to, Math.max(bytes[a] & 255, bytes[b] & 255))],
    64894: [4, (to, a) => setI32(to, i16(a) + i16(a + 2))],
    64896: [8, (to, a) => setI16(to, Math.abs(i16(a)))],
    64901: (to, a, b) => eachLane(2, (at) => setI16(to + at, clamp(i32(joined(a, b, 2 * at)), 16))),
    64909: (to, a, b) => eachLane(2, (at) => setI16(to + at, (i16(a + at) & 0xffff) >> (i32(b) & 15))),
    64913: [8, (to, a, b) => setI16(to, i16(a) - i16(b))],
    64917: [8, (to, a, b) => setI16(to, i16(a) * i16(b))],
    64920: [8, (to, a, b) => setI16(to, Math.max(i16(a), i16(b)))],
    64929: [4, (to, a) => setI32(to, -i32(a))],
    64932: (to, a) => setI32(to, signBits(a, 4)),
    64937: (to, a) => eachLane(4, (at) => setI32(to + at, i16(a + at / 2) & 0xffff)),
    64939: (to, a, b) => eachLane(4, (at) => scalars[0x74](to + at, a + at, b, 0)),
    64941: (to, a, b) => eachLane(4, (at) => scalars[0x76](to + at, a + at, b, 0)),
    64942: [4, scalars[0x6a]],
    64945: [4, scalars[0x6b]],
    64949: [4, scalars[0x6c]],
    64950: [4, (to, a, b) => setI32(to, Math.min(i32(a), i32(b)))],
    64951: [4, (to, a, b) => setI32(to, Math.min(u32(a), u32(b)))],
    64952: [4, (to, a, b) => setI32(to, Math.max(i32(a), i32(b)))],
    64954: [4, (to, a, b) => setI32(to, i16(a) * i16(b) + i16(a + 2) * i16(b + 2))],
    64963: (to, a) => setI32(to, i64(a) !== 0n && i64(a + 8) !== 0n),
    64964: (to, a) => setI32(to, signBits(a, 8)),
    64971: (to, a, b) => eachLane(8, (at) => scalars[0x86](to + at, a + at, b, 0)),
    64973: (to, a, b) => eachLane(8, (at) => scalars[0x88](to + at, a + at, b, 0)),
    64974: [2, scalars[0x7c]],
    64982: [2, (to, a, b) => setWideMask(to, i64(a) === i64(b))],
    64983: [2, (to, a, b) => setWideMask(to, i64(a) !== i64(b))],
    64992: [4, (to, a) => setF32(to, Math.abs(f32(a)))],
    64995: [4, scalars[0x91]],
    64996: [4, scalars[0x92]],
    64997: [4, scalars[0x93]],
    64998: [4, scalars[0x94]],
    64999: [4, scalars[0x95]],
    65002: [4, (to, a, b) => copyLane(to, f32(b) < f32(a) ? b : a, 4)],
    65003: [4, (to, a, b) => copyLane(to, f32(a) < f32(b) ? b : a, 4)],
    65004: [2, scalars[0x99]],
    65007: [2, scalars[0x9f]],
    65008: [2, scalars[0xa0]],
    65009: [2, scalars[0xa1]],
    65010: [2, scalars[0xa2]],
    65011: [2, scalars[0xa3]],
    65014: [2, (to, a, b) => copyLane(to, f64(b) < f64(a) ? b : a, 8)],
    65015: [2, (to, a, b) => copyLane(to, f64(a) < f64(b) ? b : a, 8)],
    65018: [4, (to, a) => setF32(to, i32(a))],
    65022: (to, a) => eachLane(8, (at) => setF64(to + at, i32(a + at / 2))),
  };
}
