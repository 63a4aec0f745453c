// A packed table at a URL: by ranges where the host serves them as asked, and otherwise whole.

/** @import { Source } from "./source.js" */
import { changed, explained, HindsolveError } from "./error.js";
import { inMemory } from "./source.js";

/** Enough for the plan and the manifest of most tables. */
const HEAD_BYTES = 4096;
const PARTIAL = 206;
const PAST_THE_END = 416;

/**
 * @param {URL} url
 * @param {AbortSignal} signal
 * @returns {Promise<Source>}
 */
export async function atUrl(url, signal) {
  // A query may hold a token, which does not belong in errors.
  const name = url.protocol.startsWith("http") ? url.origin + url.pathname : "the table";
  // `fetch` refuses it too, but quotes it whole.
  if (url.username || url.password) {
    throw new HindsolveError("bad_request", `cannot fetch ${name} by a URL with a user's name or password`);
  }
  /** @param {unknown} cause */
  const failed = (cause) => Promise.reject(explained("io", `cannot fetch ${name}`, cause));
  return begin(url, name, signal).then(
    (source) => ({ ...source, read: (start, end, signal) => source.read(start, end, signal).catch(failed) }),
    failed,
  );
}

/**
 * @param {URL} url
 * @param {string} name
 * @param {AbortSignal} signal
 * @returns {Promise<Source>}
 */
async function begin(url, name, signal) {
  // The browser may keep a file that is sent whole, if it asks the host each time whether that has changed.
  const askHead = () => fetch(url, { headers: range(0, HEAD_BYTES), cache: "no-cache", signal });
  const askWhole = async () => inMemory(name, await body(await fetch(url, { cache: "no-cache", signal })));
  // Chromium fails a range that comes compressed, as it does a lost connection. Only the first will happen twice.
  const first = await askHead()
    .catch(askHead)
    .catch(() => null);
  if (!first) return askWhole();
  if (first.status === 404) throw new HindsolveError("bad_request", `${name} does not exist`);
  if (first.status === PAST_THE_END) return inMemory(name, new Uint8Array());
  if (first.status !== PARTIAL) return inMemory(name, await body(first));

  // Ranges of a compressed copy do not decode to what was asked for.
  const head = await body(first).catch(() => null);
  const size = head?.length === HEAD_BYTES ? (sizeIn(first) ?? (await askSize(url, signal))) : undefined;
  if (!head || !size) return askWhole();

  /** @type {Source | undefined} */
  let whole;
  /** @type {Promise<Uint8Array> | undefined} */
  let download;
  /** @type {Source["read"]} */
  const read = async (start, end, signal) => {
    if (end <= HEAD_BYTES) return { offset: 0, bytes: head };
    if (whole) return whole.read(start, end, signal);
    // A cache would mix ranges of the file as it was with ranges of it as it is.
    const response = await fetch(url, { headers: range(start, end), cache: "no-store", signal });
    if (response.status === 404) throw new HindsolveError("damaged", `${name} has gone since it was opened`);
    if (response.status === PAST_THE_END) throw changed(name);
    if (response.status === PARTIAL) {
      const bytes = await body(response);
      if ((sizeIn(response) ?? size) !== size) throw changed(name);
      if (bytes.length !== end - start) throw new Error(`the host sent ${bytes.length} bytes for ${end - start}`);
      return { offset: start, bytes };
    }
    // The host has stopped heeding ranges. Of the reads that find that out together, one downloads the file.
    if (download || whole) await response.body?.cancel();
    else download = body(response).finally(() => (download = undefined));
    if (download) whole = inMemory(name, await download);
    if (whole?.size === size) return whole.read(start, end, signal);
    whole = undefined;
    throw changed(name);
  };
  return { name, size, read };
}

/**
 * @param {number} start
 * @param {number} end
 */
function range(start, end) {
  return { Range: `bytes=${start}-${end - 1}` };
}

/** @param {Response} response */
export async function body(response) {
  if (response.ok) return new Uint8Array(await response.arrayBuffer());
  await response.body?.cancel();
  throw new Error(`the host answered with status ${response.status}`);
}

/** @param {Response} response */
function sizeIn(response) {
  return Number(response.headers.get("Content-Range")?.split("/")[1]) || undefined;
}

/**
 * Another origin's Content-Range is hidden unless its host says otherwise. A range keeps the length uncompressed.
 * @param {URL} url
 * @param {AbortSignal} signal
 */
async function askSize(url, signal) {
  const asking = fetch(url, { method: "HEAD", headers: { Range: "bytes=0-" }, cache: "no-store", signal });
  const response = await asking.catch(() => null);
  return response?.ok ? Number(response.headers.get("Content-Length")) : undefined;
}
