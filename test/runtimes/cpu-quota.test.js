import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { cpuQuota } from "../../src/compute/threads/cpu-quota.js";

const v2 = (group, text) => ({ [`/sys/fs/cgroup${group}/cpu.max`]: `${text}\n` });
const v1 = (group, quota) => ({
  [`/sys/fs/cgroup/cpu${group}/cpu.cfs_quota_us`]: `${quota}\n`,
  [`/sys/fs/cgroup/cpu${group}/cpu.cfs_period_us`]: "100000\n",
});
const system = (groups, ...files) => Object.assign({ "/proc/self/cgroup": `${groups}\n` }, ...files);

test.each([
  ["version 2", 2, system("0::/", v2("", "200000 100000"))],
  ["part of a core", 1, system("0::/", v2("", "10000 100000"))],
  ["a core and a half, over another period", 2, system("0::/", v2("", "75000 50000"))],
  ["a tighter parent", 3, system("0::/pod/app", v2("/pod/app", "800000 100000"), v2("/pod", "300000 100000"))],
  ["a tighter child", 1, system("0::/pod/app", v2("/pod/app", "100000 100000"), v2("/pod", "max 100000"))],
  ["version 1", 4, system("5:memory:/a\n4:cpu,cpuacct:/a/b", v1("/a/b", -1), v1("/a", 400_000), v1("", -1))],
  ["version 1 with only its own group mounted", 2, system("4:cpuacct,cpu:/docker/9f\n0::/", v1("", 200_000))],
  ["no quota in version 2", Infinity, system("0::/", v2("", "max 100000"))],
  ["no quota in version 1", Infinity, system("1:cpu:/", v1("", -1))],
  ["another group's quota", Infinity, system("3:cpuset:/other\n1:cpu:/mine", v1("/other", 100_000))],
  ["a file that makes no sense", Infinity, system("0::/", v2("", "100000"))],
  ["another system", Infinity, {}],
])("%s gives %d cores", (_, cores, files) => {
  expect(cpuQuota((path) => files[path])).toBe(cores);
});

/** The workers that a program starts on a pretended machine of eight cores. */
function workersStarted(files, settings = {}) {
  const program = `
    const [fs, os, threads] = ["fs", "os", "worker_threads"].map((name) => process.getBuiltinModule(name));
    const { configure, randomForest } = await import("orebody");
    const [files, { readFileSync }, { Worker }] = [${JSON.stringify(files)}, fs, threads];
    fs.readFileSync = (path, ...rest) => files[path] ?? readFileSync(path, ...rest);
    os.availableParallelism = () => 8;
    let workers = 0;
    threads.Worker = class extends Worker {
      constructor(url, options) { super(url, options); workers += options.workerData.ports.length; }
    };
    configure({ forceThreads: true, ...${JSON.stringify(settings)} });
    randomForest({ nEstimators: 4 }).fit([[1], [2], [3], [4]], ["a", "a", "b", "b"]);
    console.log(workers);`;
  return Number(execFileSync(process.execPath, ["--input-type=module", "-e", program], { encoding: "utf8" }));
}

test("the pool keeps within the quota, unless told otherwise", () => {
  expect(workersStarted(system("0::/", v2("", "200000 100000")))).toBe(1);
  expect(workersStarted(system("0::/", v2("", "50000 100000")))).toBe(0);
  expect(workersStarted(system("0::/", v2("", "50000 100000")), { threads: 3 })).toBe(2);
});
