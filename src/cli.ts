#!/usr/bin/env node
import module from "node:module";

// From Node 22, later starts skip compiling whatever is imported after this.
(module as { enableCompileCache?(): void }).enableCompileCache?.();
const { main } = await import("./cli/program.js");
await main(process.argv);
// With nothing left to do, this spares freeing the heap piece by piece.
process.once("beforeExit", () => process.exit());
