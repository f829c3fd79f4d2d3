#!/usr/bin/env node
import module from "node:module";

// From Node 22, later starts skip compiling whatever is imported after this.
(module as { enableCompileCache?(): void }).enableCompileCache?.();
const { main } = await import("./cli/program.js");
await main(process.argv);
