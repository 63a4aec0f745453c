// An instance of the compiled Rust, which holds one table. crates/wasm/src/abi.rs is the other side.

/** @typedef {[start: number, end: number]} Range */

/**
 * The reply's JSON, or the ranges without which there is none.
 * @typedef {{ reply: string } | { missing: Range[] }} Outcome
 */

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} make_room
 * @property {() => number} respond
 * @property {() => number} reply
 */

const [ENCODER, DECODER] = [new TextEncoder(), new TextDecoder()];

/**
 * Gives the function that answers a request's JSON. If that throws, it must not be called again.
 * @param {WebAssembly.Module} module
 * @param {number} size The packed table's.
 * @param {(offset: number, into: Uint8Array) => boolean} read Gives false if it lacks some of the bytes.
 * @returns {(request: string) => string}
 */
export function instantiate(module, size, read) {
  /** @type {(at: number, length: number) => Uint8Array} Addresses past 2 GiB come as negative numbers. */
  const bytes = (at, length) => new Uint8Array(rust.memory.buffer, at >>> 0, length >>> 0);
  /** @type {(offset: number, at: number, length: number) => boolean} */
  const readTo = (offset, at, length) => read(offset, bytes(at, length));
  const instance = new WebAssembly.Instance(module, { file: { size: () => size, read: readTo } });
  const rust = /** @type {Exports} */ (instance.exports);
  return (request) => {
    const encoded = ENCODER.encode(request);
    bytes(rust.make_room(encoded.length), encoded.length).set(encoded);
    const length = rust.respond();
    return DECODER.decode(bytes(rust.reply(), length));
  };
}
