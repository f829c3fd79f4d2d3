export { connectQueue, type QueueConnection } from "./queue/connect.js";
export { QueueError } from "./queue/failures.js";
export type { WorkerEvent } from "./queue/job-runner.js";
export { type QueueWorker, startWorker } from "./queue/worker.js";
