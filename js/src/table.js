// An open table, on either platform.

/** @import { Thread } from "./background.js" */
/** @import { Answer, Info, Limits, MoveOptions } from "./index.js" */
/** @import { Source } from "./source.js" */
import { Background } from "./background.js";
import { findBook } from "./books.js";
import { instantiate } from "./core.js";
import { explained, HindsolveError } from "./error.js";
import { checkOptions, within } from "./limits.js";
import { inMemory } from "./source.js";

/**
 * What differs between a page and Node.
 * @typedef {object} Platform
 * @property {() => Promise<BufferSource>} load The compiled Rust.
 * @property {(place: string | URL, signal: AbortSignal) => Promise<Source>} find
 * @property {() => Thread} start
 * @property {boolean} mayBlock Whether a call with no limits may work in the thread that makes it.
 */

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiling;

/** @param {Platform} platform */
function compile(platform) {
  /** @param {unknown} cause */
  const failed = (cause) => {
    compiling = undefined;
    throw explained("io", "cannot load hindsolve.wasm", cause);
  };
  return (compiling ??= platform.load().then(WebAssembly.compile).catch(failed));
}

/**
 * @param {Platform} platform
 * @param {unknown} table
 * @param {AbortSignal} signal
 */
async function find(platform, table, signal) {
  // Bytes are copied, as the caller may reuse or transfer them.
  if (table instanceof ArrayBuffer) return inMemory("the table", new Uint8Array(table).slice());
  if (ArrayBuffer.isView(table)) {
    return inMemory("the table", new Uint8Array(table.buffer, table.byteOffset, table.byteLength).slice());
  }
  if (table instanceof URL) return platform.find(table, signal);
  if (typeof table === "string" && table) return platform.find(findBook(table) ?? table, signal);
  throw new HindsolveError("bad_request", "open takes a book's name, or a .hspack as a URL, a path or a Uint8Array");
}

/**
 * @param {Platform} platform
 * @param {unknown} wanted
 * @param {Limits} [limits]
 */
export async function openOn(platform, wanted, limits = {}) {
  checkOptions(limits);
  return within(limits, async (signal) => {
    const [module, source] = await Promise.all([compile(platform), find(platform, wanted, signal)]);
    const table = new Table(platform, module, source);
    signal.addEventListener("abort", () => table.close());
    try {
      signal.throwIfAborted();
      table.info = /** @type {Info} */ (await table.ask("info"));
      return table;
    } catch (error) {
      table.close();
      throw error;
    }
  });
}

/**
 * A number would lose the digits of a long game, so it is not taken for text.
 * @param {string} what
 * @param {unknown} given
 */
function text(what, given) {
  if (typeof given === "string") return JSON.stringify(given);
  throw new HindsolveError("bad_position", `a ${what} is a string, not ${given === null ? given : typeof given}`);
}

export class Table {
  /** `openOn` fills it in. */
  info = /** @type {Info} */ ({});
  /** @type {{ module: WebAssembly.Module, source: Source, background: Background } | null} */
  #open;
  #mayBlock;
  /** @type {((request: string) => string) | null} */
  #here = null;

  /**
   * @param {Platform} platform
   * @param {WebAssembly.Module} module
   * @param {Source} source
   */
  constructor(platform, module, source) {
    this.#open = { module, source, background: new Background(platform.start, module, source) };
    this.#mayBlock = platform.mayBlock;
  }

  get game() {
    return this.info.game;
  }

  /** @param {Limits} limits */
  async query(position = "", limits = {}) {
    checkOptions(limits);
    return /** @type {Promise<Answer>} */ (this.#ask(`{"query":${text("position", position)}}`, limits));
  }

  /** @param {MoveOptions} options */
  async move(position = "", options = {}) {
    checkOptions(options, "skill", "seed");
    const { skill = 1, seed = Math.floor(Math.random() * 2 ** 53) } = options;
    if (!Number.isFinite(skill)) {
      throw new HindsolveError("bad_request", `the skill is a number from 0 to 1, not the ${typeof skill} ${skill}`);
    }
    if (!(typeof seed === "bigint" || Number.isSafeInteger(seed)) || seed < 0 || seed >= 2n ** 64n) {
      throw new HindsolveError("bad_request", `the seed is a whole number of up to 64 bits, not ${seed}`);
    }
    const question = `{"move":[${text("position", position)},${skill},${seed}]}`;
    return /** @type {Promise<string | null>} */ (this.#ask(question, options));
  }

  /**
   * @param {string} position
   * @param {string} move
   * @param {Limits} limits
   */
  async play(position, move, limits = {}) {
    checkOptions(limits);
    const question = `{"play":[${text("position", position)},${text("move", move)}]}`;
    return /** @type {Promise<string>} */ (this.#ask(question, limits));
  }

  close() {
    this.#open?.background.close();
    this.#open = this.#here = null;
  }

  /**
   * Any `Question` of crates/wasm/src/request.rs. It is for hindsolve-site, and may change.
   * @param {unknown} question
   * @param {Limits} limits
   */
  ask(question, limits = {}) {
    return this.#ask(JSON.stringify(question), limits);
  }

  /**
   * @param {string} question
   * @param {Limits} limits
   * @returns {Promise<unknown>}
   */
  async #ask(question, limits) {
    if (!this.#open) throw new HindsolveError("bad_request", "the table is closed");
    const { module, source, background } = this.#open;
    const request = `[${JSON.stringify(source.name)},${question}]`;
    const readNow = this.#mayBlock && !limits.signal && limits.timeLimit === undefined && source.readNow;
    const reply = JSON.parse(
      readNow ? this.#respondHere(module, source.size, readNow, request) : await background.respond(request, limits),
    );
    if (!reply?.error) return reply;
    // The host may send these bytes properly another time.
    if (reply.kind === "damaged") background.forget();
    throw new HindsolveError(reply.kind, reply.error);
  }

  /**
   * @param {WebAssembly.Module} module
   * @param {number} size
   * @param {(offset: number, into: Uint8Array) => void} readNow
   * @param {string} request
   */
  #respondHere(module, size, readNow, request) {
    try {
      this.#here ??= instantiate(module, size, (offset, into) => (readNow(offset, into), true));
      return this.#here(request);
    } catch (cause) {
      this.#here = null;
      throw explained("internal", "hindsolve failed", cause);
    }
  }
}
