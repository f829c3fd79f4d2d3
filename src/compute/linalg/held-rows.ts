/**
 * Passes over rows, on all threads. Only the caller can see the rows, so it copies them to the kernels' memory, where
 * every thread works on them in place. For one pass they go through a ring of two slabs that stays in cache: the caller
 * fills one while the others read the other. For many passes they stay, and are copied once.
 *
 * A slab has a chunk for each lane, and a lane has totals of its own, so the order of sums does not depend on threads.
 */
import { isSparse } from "../../data/sparse.js";
import { cellCount, type Points } from "../geometry/points.js";
import { copyInto } from "../kernels/copy.js";
import { type Functions, passesKernel } from "../kernels/generated/passes.js";
import { bytesFor, inShared, pagesFor, resident, scratch, type Workspace } from "../kernels/workspace.js";
import { type Task, type Team, withTeam } from "../threads/team.js";
import { roundUpToFour } from "./multiply.js";
import { addMultiple } from "./rows.js";

/** What a pass needs, in numbers: the `vectors` that it reads, and for each lane its `totals` and some `spare` ones. */
export interface Room {
  readonly vectors: number;
  readonly totals: number;
  readonly spare?: number;
  /** More spare numbers, for each row of a chunk. */
  readonly perRow: number;
  readonly minRows?: number;
  /** The time that one core takes over a pass. */
  readonly ms: number;
  /** Taken from dense rows as they arrive. */
  readonly origin?: Float64Array;
}

export type Chunk = ReturnType<typeof chunkAt>;
export type Work = (chunk: Chunk) => void;
/** Returns the totals. `collect` sees each chunk on the caller, before its spare numbers are reused. */
export type Pass = (vectors: ArrayLike<number>, collect?: Work) => Float64Array;

type Shape = ReturnType<typeof shapeOf>;
type Space = Workspace<Functions, ReturnType<typeof layoutOf>>;
export type HeldTask<Input> = Task<{ shape: Shape; memory: WebAssembly.Memory; input: Input }, void> & {
  workOf(input: Input): Work;
};

const MAX_LANES = 16;
const CHUNK_CELLS = 16_384;
/** A lane's totals must be added up, so it has a millisecond's work for each this many. */
const TOTALS_PER_MS = 12_500;
const MAX_TOTALS = 2 ** 23;
/** More than this go through the ring in every pass. */
const MAX_STAYING_CELLS = 2 ** 26;
/** A lone thread has no used memory for rows to stay in, and filling a new one costs what this many passes would save. */
const PASSES_PER_NEW_MEMORY = { dense: 32, sparse: 6 };
/** The phase of a round over all the slabs, which are already in place. Any other phase is a slab's number. */
const IN_PLACE = -1;

/** Whose rows were last in this thread's scratch memory. */
let inScratch: symbol | undefined;

export function heldTask<Input>(name: string, workOf: (input: Input) => Work): HeldTask<Input> {
  return {
    name,
    workOf,
    start({ shape, memory, input }) {
      const [space, work] = [inShared(passesKernel, layoutOf(shape), memory), workOf(input)];
      return (lane, slab) => {
        if (slab !== IN_PLACE) work(begin(space, shape, slab * shape.lanes + lane, false));
        else for (let at = lane; at < shape.chunks; at += shape.lanes) work(begin(space, shape, at, true));
      };
    },
  };
}

export function holdRows(team: Team, points: Points, room: Room, passes: "one" | "many") {
  const staysAtOnce = team.threads > 1 && passes === "many" && cellCount(points) <= MAX_STAYING_CELLS;
  let shape = shapeOf(points, room, staysAtOnce ? Infinity : team.threads > 1 ? 2 : 0);
  const memory = team.threads > 1 ? team.kernelMemory(pagesFor(bytesFor(layoutOf(shape)))) : undefined;
  let space = memory && inShared(passesKernel, layoutOf(shape), memory);
  let [isOwn, isInPlace, done] = [memory !== undefined, false, 0];
  const patience = PASSES_PER_NEW_MEMORY[shape.isSparse ? "sparse" : "dense"];
  const token = Symbol();

  function stay(): void {
    shape = shapeOf(points, room, Infinity);
    [space, isOwn, isInPlace] = [resident(passesKernel, layoutOf(shape)), true, false];
  }

  function ready(): Space {
    if (space && (isOwn || inScratch === token)) return space;
    [space, inScratch, isInPlace] = [scratch(passesKernel, layoutOf(shape)), token, false];
    return space;
  }

  function pass(vectors: ArrayLike<number>, body: (space: Space) => void): Float64Array {
    if (!isOwn && ++done > patience && shape.chunks > 1 && shape.cells <= MAX_STAYING_CELLS) stay();
    const space = ready();
    space.vectors.set(vectors);
    if (!isInPlace && shape.hasOrigin) space.origin.set(room.origin ?? []);
    if (!isInPlace && isSparse(points)) space.starts.set(points.indptr);
    body(space);
    isInPlace = shape.slots === shape.chunks;
    const sums = space.totals.slice(0, room.totals);
    for (let lane = 1; lane < shape.lanes; lane++) addMultiple(sums, 1, partOf(space.totals, shape, lane));
    return sums;
  }

  /** For work that cannot cross threads. The chunks come in order. */
  function onCaller(work: Work): Pass {
    return (vectors, collect) =>
      pass(vectors, (space) => {
        for (let at = 0; at < shape.chunks; at++) {
          if (!isInPlace) copyIn(space, shape, points, at);
          const chunk = begin(space, shape, at, isInPlace);
          work(chunk);
          collect?.(chunk);
        }
      });
  }

  /** As in `team.byJobs`, whatever changes in `input` must come from `team.allocate`. */
  function onThreads<Input>(task: HeldTask<Input>, input: Input): Pass {
    if (!memory) return onCaller(task.workOf(input));
    const [run, { lanes, chunks }] = [team.byJobs(task, { shape, memory, input }), shape];
    return (vectors, collect) =>
      pass(vectors, (space) => {
        if (isInPlace) return void run(lanes, { phase: IN_PLACE });
        for (let first = 0, copied = 0; first < chunks; first += lanes) {
          const copyUpTo = (last: number) => {
            while (copied < Math.min(last, chunks)) copyIn(space, shape, points, copied++);
          };
          const end = Math.min(first + lanes, chunks);
          copyUpTo(end);
          // Progress is reported on the caller between its chunks, which is when it can copy.
          run(end - first, { phase: first / lanes, onProgress: () => copyUpTo(end + lanes) });
          for (let at = first; collect && at < end; at++) collect(chunkAt(space, shape, at));
        }
      });
  }

  /** All the rows at once, for a lone thread to visit in any order. */
  function whole(): Chunk {
    if (!isOwn) stay();
    if (!isInPlace) onCaller(() => {})([]);
    return { ...chunkAt(ready(), shape, 0), rows: points.rows };
  }

  return { onCaller, onThreads, whole };
}

export function onePass<Input>(
  points: Points,
  room: Room,
  task: HeldTask<Input>,
  input: Input,
  vectors: ArrayLike<number>,
  collect?: Work,
): Float64Array {
  return withTeam(room.ms, (team) => holdRows(team, points, room, "one").onThreads(task, input)(vectors, collect));
}

export type HeldRows = ReturnType<typeof holdRows>;

/** There is room for so many `slabs`, and at least for one chunk. Nothing else depends on that. */
function shapeOf(points: Points, { vectors, totals, spare = 0, perRow, minRows = 1, ms, origin }: Room, slabs: number) {
  const [{ rows, cols }, cells] = [points, cellCount(points)];
  const chunkRows = roundUpToFour(Math.min(rows, Math.max(minRows, CHUNK_CELLS / Math.max(cells / rows, perRow))));
  const chunks = Math.ceil(rows / chunkRows);
  const pairs = Math.max(1, Math.floor(Math.min(MAX_TOTALS, ms * TOTALS_PER_MS) / (totals + 1) / 2));
  const lanes = Math.min(MAX_LANES, 2 * pairs, chunks);
  let slotCells = isSparse(points) ? 0 : chunkRows * cols;
  for (let row = 0; isSparse(points) && row < rows; row += chunkRows) {
    const entries = points.indptr[Math.min(row + chunkRows, rows)] - points.indptr[row];
    slotCells = Math.max(slotCells, roundUpToFour(entries));
  }
  const slots = Math.min(chunks, Math.max(1, slabs * lanes));
  const lengths = { vectors, totals: apart(totals), spare: apart(spare + perRow * chunkRows) };
  const form = { isSparse: isSparse(points), hasOrigin: origin?.some((value) => value !== 0) ?? false };
  return { rows, cols, cells, chunkRows, chunks, lanes, slots, slotCells, lengths, ...form };
}

/** Threads that wrote within two cache lines of each other would keep taking them from one another. */
function apart(length: number): number {
  return 16 * Math.ceil(length / 16 + 1);
}

function layoutOf({ rows, cols, cells, chunks, lanes, slots, slotCells, lengths, isSparse, hasOrigin }: Shape) {
  const held = isSparse && slots === chunks ? cells : slots * slotCells;
  return {
    cells: [Float64Array, held],
    indices: [Int32Array, isSparse ? held : 0],
    starts: [Int32Array, isSparse ? rows + 1 : 0],
    origin: [Float64Array, hasOrigin ? cols : 0],
    vectors: [Float64Array, lengths.vectors],
    totals: [Float64Array, lanes * lengths.totals],
    spare: [Float64Array, lanes * lengths.spare],
  } as const;
}

function partOf(all: Float64Array, { lanes }: Shape, chunk: number): Float64Array {
  const length = all.length / lanes;
  return lanes === 1 ? all : all.subarray((chunk % lanes) * length, ((chunk % lanes) + 1) * length);
}

/** A chunk's rows, its first cell among the points', and the place of that cell among those held. */
function placeOf({ starts }: Space, shape: Shape, chunk: number) {
  const start = chunk * shape.chunkRows;
  const from = shape.isSparse ? starts[start] : start * shape.cols;
  const to = shape.slots === shape.chunks ? from : (chunk % shape.slots) * shape.slotCells;
  return { start, rows: Math.min(shape.chunkRows, shape.rows - start), from, to };
}

function copyIn(space: Space, shape: Shape, points: Points, chunk: number): void {
  const { start, rows, from, to } = placeOf(space, shape, chunk);
  if (isSparse(points)) {
    const end = points.indptr[start + rows];
    copyInto(space.cells, points.values.subarray(from, end), to);
    copyInto(space.indices, points.indices.subarray(from, end), to);
  } else copyInto(space.cells, points.data.subarray(from, from + rows * shape.cols), to);
}

/**
 * Its `count` values lie at the address `stored`. So do dense `cells`; but sparse `cells` and `indices` are the addresses
 * from which `starts` count.
 */
function chunkAt(space: Space, shape: Shape, chunk: number) {
  const { start, rows, from, to } = placeOf(space, shape, chunk);
  const { kernel, vectors, cells, indices, starts } = space;
  const { cols, isSparse } = shape;
  const base = isSparse ? to - from : to;
  return {
    kernel,
    start,
    rows,
    cols,
    isSparse,
    cells: cells.byteOffset + 8 * base,
    stored: cells.byteOffset + 8 * to,
    count: isSparse ? starts[start + rows] - from : rows * cols,
    indices: indices.byteOffset + 4 * base,
    starts: starts.byteOffset + 4 * start,
    vectors,
    totals: partOf(space.totals, shape, chunk),
    spare: partOf(space.spare, shape, chunk),
  };
}

function begin(space: Space, shape: Shape, at: number, wasInPlace: boolean): Chunk {
  const chunk = chunkAt(space, shape, at);
  if (at < shape.lanes) chunk.totals.fill(0);
  if (shape.hasOrigin && !wasInPlace)
    space.kernel.subtractFromRows(chunk.cells, chunk.rows, chunk.cols, space.origin.byteOffset);
  return chunk;
}
