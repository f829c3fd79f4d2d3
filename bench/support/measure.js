// Times one side of one workload, and prints the outcome as a line of JSON.
import { sizesFor } from "./sizes.js";
import { timeCalls } from "./timing.js";
import { loadWorkloads } from "./workloads.js";

const [side, name, seed, scale] = process.argv.slice(2);
const workload = (await loadWorkloads(name.split("/")[0])).find((candidate) => candidate.name === name);
const size = sizesFor(name, Number(seed), Number(scale));
const data = await workload.data(size);
const outcome = side === "ours" ? await timeCalls(await workload.ours(data)) : await workload.peer.measure(data);
console.log(JSON.stringify({ ...outcome, drawn: size.drawn }));
