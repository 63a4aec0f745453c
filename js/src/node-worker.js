// Node's worker thread.

import { parentPort } from "node:worker_threads";
import { work } from "./work.js";

const answer = work();
parentPort?.on("message", (message) => parentPort?.postMessage(answer(message)));
