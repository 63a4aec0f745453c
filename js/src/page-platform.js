// A page as a platform.

/** @import { Platform } from "./table.js" */
import { HindsolveError } from "./error.js";
import { atUrl, body } from "./http.js";

function newWorker() {
  const here = new URL(import.meta.url);
  // Bundlers know a worker by exactly this form.
  if (here.origin === location.origin) return new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  // A worker must be of the page's origin, but may import from another, such as a CDN's.
  const script = `import ${JSON.stringify(new URL("./worker.js", here))};`;
  return new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })), { type: "module" });
}

/** @type {Platform} */
export const PAGE = {
  mayBlock: false,

  async load() {
    const response = await fetch(new URL("./hindsolve.wasm", import.meta.url));
    if (!response.headers.get("Content-Type")?.startsWith("text/html")) return body(response);
    const remedy = 'serve it beside the script, or with Vite 7 or older set optimizeDeps.exclude to ["hindsolve"]';
    throw new Error(`${response.url} is a web page; ${remedy}`);
  },

  async find(place, signal) {
    const base = globalThis.document?.baseURI ?? location.href;
    if (!URL.canParse(place, base)) throw new HindsolveError("bad_request", `${place} is no URL`);
    return atUrl(new URL(place, base), signal);
  },

  start() {
    const worker = newWorker();
    return {
      end: () => worker.terminate(),
      send: (message) =>
        new Promise((resolve, reject) => {
          worker.onmessage = ({ data }) => resolve(data);
          worker.onmessageerror = () => reject(new Error("a message was lost"));
          worker.onerror = (event) => {
            event.preventDefault();
            reject(new Error(event.message ?? "its script did not load"));
          };
          worker.postMessage(message);
        }),
    };
  },
};
