// Node as a platform.

/** @import { Platform } from "./table.js" */
import { once } from "node:events";
import { closeSync, fstatSync, openSync, readSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { Worker } from "node:worker_threads";
import { changed, explained, HindsolveError } from "./error.js";
import { atUrl } from "./http.js";
import { local } from "./source.js";

/**
 * It holds no file handle, so a table that is never closed leaks none.
 * @param {string} name
 */
function inFile(name) {
  const file = path.resolve(name);
  const about = statSync(file, { throwIfNoEntry: false });
  if (!about) throw new HindsolveError("bad_request", `${name} does not exist`);
  if (!about.isFile()) throw new HindsolveError("bad_request", `${name} is no file; \`hindsolve pack\` makes one`);
  return local(name, about.size, (offset, into) => {
    let handle;
    try {
      handle = openSync(file, "r");
      if (fstatSync(handle).size !== about.size) throw changed(name);
      if (readSync(handle, into, { position: offset }) < into.length) throw changed(name);
    } catch (cause) {
      const isGone = cause instanceof Error && "code" in cause && cause.code === "ENOENT";
      throw explained(isGone ? "damaged" : "io", `cannot read ${name}`, cause);
    } finally {
      if (handle !== undefined) closeSync(handle);
    }
  });
}

/** @type {Platform} */
export const NODE = {
  mayBlock: true,
  load: () => readFile(new URL("./hindsolve.wasm", import.meta.url)),

  async find(place, signal) {
    const name = String(place);
    try {
      if (/^file:/i.test(name)) return inFile(fileURLToPath(place));
      return place instanceof URL || /^https?:/i.test(name) ? await atUrl(new URL(place), signal) : inFile(name);
    } catch (cause) {
      throw explained(cause instanceof TypeError ? "bad_request" : "io", `cannot open ${name}`, cause);
    }
  },

  start() {
    // The program's own flags, such as --input-type, are not for this script.
    const worker = new Worker(new URL("./node-worker.js", import.meta.url), { execArgv: [] });
    return {
      end: () => void worker.terminate(),
      async send(message) {
        // Only a worker that is at work keeps the program running.
        worker.ref();
        worker.postMessage(message);
        const [outcome] = await once(worker, "message");
        worker.unref();
        return outcome;
      },
    };
  },
};
