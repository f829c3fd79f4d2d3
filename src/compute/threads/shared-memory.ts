/**
 * Shared buffers, reused from job to job. Fresh shared memory is ten times slower to fill than used memory, and the
 * garbage collector does not count it, so buffers that were simply dropped would pile up.
 */
export class SharedMemory {
  #free: SharedArrayBuffer[] = [];
  #lent: SharedArrayBuffer[] = [];
  #forKernels: { memory: WebAssembly.Memory; pages: number } | undefined;

  /** At least `bytes` long. Sizes are powers of two, which costs nothing, since untouched pages are never mapped. */
  borrow(bytes: number, zeroed: boolean): SharedArrayBuffer {
    const size = 2 ** Math.ceil(Math.log2(Math.max(bytes, 4096)));
    const at = this.#free.findIndex(({ byteLength }) => byteLength === size);
    const buffer = at < 0 ? new SharedArrayBuffer(size) : this.#free.splice(at, 1)[0];
    if (at >= 0 && zeroed) new Float64Array(buffer, 0, Math.ceil(bytes / 8)).fill(0);
    this.#lent.push(buffer);
    return buffer;
  }

  /** The one memory that kernels share, of at least this many pages. It holds whatever its last user left. */
  forKernels(least: number): WebAssembly.Memory {
    if (this.#forKernels && this.#forKernels.pages >= least) return this.#forKernels.memory;
    const pages = 2 ** Math.ceil(Math.log2(least));
    this.#forKernels = { memory: new WebAssembly.Memory({ initial: pages, maximum: pages, shared: true }), pages };
    return this.#forKernels.memory;
  }

  returnAll(): void {
    this.#free = [...this.#lent, ...this.#free];
    this.#lent = [];
  }

  forget(): void {
    this.#forKernels = undefined;
    this.#free = [];
    this.#lent = [];
  }
}
