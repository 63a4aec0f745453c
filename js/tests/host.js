// A static web host on a loopback port, which can misbehave as real ones do.

import { once } from "node:events";
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { createServer } from "node:http";
import path from "node:path";
import { gzipSync } from "node:zlib";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

function read(file, start, end) {
  const [bytes, handle] = [Buffer.alloc(end - start), openSync(file)];
  readSync(handle, bytes, { position: start });
  closeSync(handle);
  return bytes;
}

/** Each makes a response's status, headers and body from a file, and the range of a size that was asked for. */
export const MANNERS = {
  "serves ranges": (file, size, range) => partial(size, range, (start, end) => read(file, start, end)),
  "ignores ranges": (file, size) => [200, {}, read(file, 0, size)],
  "compresses the whole file": (file, size) => gzipped([200, {}, gzipSync(read(file, 0, size))]),
  "serves ranges of a compressed copy"(file, size, range) {
    const copy = gzipSync(read(file, 0, size));
    return gzipped(partial(copy.length, range, (start, end) => copy.subarray(start, end)));
  },
  "compresses each range": (file, size, range) =>
    gzipped(partial(size, range, (start, end) => gzipSync(read(file, start, end)))),
};

function gzipped([status, headers, body]) {
  return [status, { ...headers, "Content-Encoding": "gzip" }, body];
}

function partial(size, range, part) {
  if (!range) return [200, {}, part(0, size)];
  const [start, end] = [range[0], Math.min(range[1], size)];
  if (start >= size) return [416, {}, ""];
  return [206, { "Content-Range": `bytes ${start}-${end - 1}/${size}` }, part(start, end)];
}

/** `manner` answers for tables, and may be replaced; if it gives nothing, the host hangs. `log` has each response. */
export async function startHost(folder) {
  const server = createServer((request, response) => {
    const name = decodeURIComponent(new URL(request.url, host.url).pathname).replace(/\/$/, "/index.html");
    const file = path.join(folder, name);
    const about = statSync(file, { throwIfNoEntry: false });
    const [, first, last] = /^bytes=(\d+)-(\d*)$/.exec(request.headers.range) ?? [];
    const range = first && [Number(first), last ? Number(last) + 1 : Infinity];
    const manner = name.endsWith(".hspack") ? host.manner : MANNERS["serves ranges"];
    const reply = about?.isFile() ? manner(file, about.size, range) : [404, {}, "no such file"];
    if (!reply) return;
    const [status, headers, body] = reply;
    host.log.push({ name, bytes: request.method === "HEAD" ? 0 : body.length });
    const type = TYPES[path.extname(name)] ?? "application/octet-stream";
    const usual = { "Content-Type": type, "Content-Length": body.length, "Access-Control-Allow-Origin": "*" };
    response.writeHead(status, { ...usual, ...headers }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const host = {
    url: `http://127.0.0.1:${server.address().port}/`,
    manner: MANNERS["serves ranges"],
    log: [],
    /** What has been fetched of tables since this was last asked. */
    takeTableLog() {
      const tables = host.log.splice(0).filter(({ name }) => name.endsWith(".hspack"));
      const [names, bytes] = [new Set(tables.map(({ name }) => path.basename(name))), tables.map((it) => it.bytes)];
      return { names: [...names], requests: tables.length, bytes: bytes.reduce((sum, each) => sum + each, 0) };
    },
    close: () => server.close().closeAllConnections(),
  };
  return host;
}
