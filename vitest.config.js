import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// Tests import the built package, as users do: workers cannot start from TypeScript sources.
const built = (name) => fileURLToPath(new URL(`dist/${name}.js`, import.meta.url));
const alias = [
  { find: /^orebody$/, replacement: built("index") },
  { find: /^orebody\/(\w+)$/, replacement: built("$1") },
];

/** These need more than Node: Chromium, a Redis server, or the npm registry. */
const SEPARATE = ["browser", "queue", "package"];

const project = (name, test) => ({
  resolve: { alias },
  test: { name, testTimeout: 120_000, hookTimeout: 300_000, server: { deps: { external: [/\/dist\//] } }, ...test },
});

export default defineConfig({
  test: {
    projects: [
      project("main", { include: ["test/**/*.test.js"], exclude: SEPARATE.map((name) => `test/${name}/**`) }),
      // Packing rebuilds dist/, so the package's tests take turns.
      ...SEPARATE.map((name) =>
        project(name, { include: [`test/${name}/**/*.test.js`], fileParallelism: name !== "package" }),
      ),
    ],
  },
});
