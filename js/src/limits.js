// Time limits and signals.

/** @import { Limits } from "./index.js" */
import { HindsolveError } from "./error.js";

/** Timers take a longer time for none at all. */
const LONGEST_MS = 2 ** 31 - 1;

/**
 * Runs `task` with a signal whose reason is the error to fail with. It fails at once, whether or not the task heeds it.
 * @template T
 * @param {Limits} limits
 * @param {(signal: AbortSignal) => Promise<T>} task
 * @param {AbortController} [controller] For ending it in some other way too.
 * @returns {Promise<T>}
 */
export async function within({ timeLimit = Infinity, signal }, task, controller = new AbortController()) {
  if (typeof timeLimit !== "number" || !(timeLimit >= 0)) {
    throw new HindsolveError("bad_request", `timeLimit is a number of milliseconds, not ${timeLimit}`);
  }
  if (signal && !(signal instanceof AbortSignal)) throw new HindsolveError("bad_request", "signal is no AbortSignal");
  const late = () => controller.abort(new HindsolveError("time_limit", "the time limit came before the answer"));
  const stop = () =>
    signal?.reason?.name === "TimeoutError"
      ? late()
      : controller.abort(new HindsolveError("interrupted", "the call was aborted", signal?.reason));
  const timer = timeLimit <= LONGEST_MS ? setTimeout(late, timeLimit) : undefined;
  signal?.addEventListener("abort", stop);
  try {
    if (signal?.aborted) stop();
    controller.signal.throwIfAborted();
    return await new Promise((resolve, reject) => {
      controller.signal.addEventListener("abort", () => reject(controller.signal.reason));
      task(controller.signal).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

/**
 * A misspelt `skill` must not be played as a perfect one, so unknown names are refused.
 * @param {unknown} options
 * @param {string[]} others Those that are taken beside the limits.
 */
export function checkOptions(options, ...others) {
  const known = [...others, "timeLimit", "signal"];
  const isObject = typeof options === "object" && options !== null && !(options instanceof AbortSignal);
  const unknown = isObject ? Object.keys(options).find((name) => !known.includes(name)) : String(options);
  if (unknown === undefined) return;
  throw new HindsolveError("bad_request", `the options are { ${known.join(", ")} }, not ${unknown}`);
}
