#!/usr/bin/env node
// From Node 22, later starts skip compiling the modules imported after this. cli/code-cache.ts serves our own.
(process.getBuiltinModule("node:module") as { enableCompileCache?(): void }).enableCompileCache?.();
const { main } = await import("./cli/program.js");
await main(process.argv);
// With nothing left to do, this spares freeing the heap piece by piece.
process.once("beforeExit", () => process.exit());
