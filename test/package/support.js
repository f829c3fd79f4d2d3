import { execFileSync } from "node:child_process";
import { join } from "node:path";

export const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: ["ignore", "pipe", "pipe"] });

/** Returns the path of the tarball that it puts in `folder`. */
export function pack(folder) {
  const flags = ["--json", "--ignore-scripts", "--foreground-scripts=false", "--pack-destination", folder];
  return join(folder, JSON.parse(run(".", "npm", "pack", ...flags))[0].filename);
}

export const npmInstall = (folder, source) =>
  run(folder, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", source);
