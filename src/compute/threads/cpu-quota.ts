/**
 * A container sees every core of its host but may use only a quota of their time, and threads beyond the quota stall
 * one another. Node 20's `availableParallelism` heeds which cores are allowed, but not the quota.
 */

/** The text of a file, or undefined if it cannot be read. */
export type ReadFile = (path: string) => string | undefined;

const MOUNT = "/sys/fs/cgroup";

/** The cores' worth of time that Linux allows this process, rounded up: the least of its cgroup's and those above. */
export function cpuQuota(read: ReadFile): number {
  const quotas = (read("/proc/self/cgroup") ?? "").split("\n").flatMap((line) => {
    const [, controllers, path] = /^\d+:([^:]*):(.*)/.exec(line) ?? [];
    if (controllers === "") return upFrom(path).map((group) => coresOf(read(`${MOUNT}${group}/cpu.max`)));
    if (!controllers?.split(",").includes("cpu")) return [];
    // Version 1 has a tree for each controller.
    const files = (group: string) => ["quota", "period"].map((name) => read(`${MOUNT}/cpu${group}/cpu.cfs_${name}_us`));
    return upFrom(path).map((group) => coresOf(files(group).join(" ")));
  });
  return Math.ceil(Math.min(...quotas));
}

/** A group and all above it. Where only a container's own group is mounted, it appears as the top. */
function upFrom(path: string): string[] {
  const names = path.replace(/\/$/, "").split("/");
  return names.map((_, depth) => names.slice(0, depth + 1).join("/"));
}

/** From "QUOTA PERIOD", where a quota of "max" or -1 means none. */
function coresOf(limit = ""): number {
  const [quota, period] = limit.trim().split(/\s+/).map(Number);
  return quota > 0 && period > 0 ? quota / period : Infinity;
}
