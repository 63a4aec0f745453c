// A page's worker.

import { work } from "./work.js";

const answer = work();
addEventListener("message", ({ data }) => postMessage(answer(data)));
