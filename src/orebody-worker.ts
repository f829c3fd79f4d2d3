import { receiveMessageOnPort, workerData } from "node:worker_threads";
import { serveChunks } from "./compute/threads/serve.js";
import { algorithmTasks } from "./workflow/catalogue.js";
import { tasks as validationTasks } from "./workflow/validation/tasks.js";

serveChunks(workerData, [...algorithmTasks(), ...validationTasks], receiveMessageOnPort);
