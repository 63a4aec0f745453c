// A table's work in a worker, one request at a time. Work is stopped by ending the worker; the next request starts another.

/** @import { Outcome } from "./core.js" */
/** @import { Limits } from "./index.js" */
/** @import { Source } from "./source.js" */
/** @import { Message, Piece } from "./work.js" */
import { explained, HindsolveError } from "./error.js";
import { within } from "./limits.js";

/**
 * A worker of either platform.
 * @typedef {object} Thread
 * @property {(message: Message) => Promise<Outcome | null>} send One at a time.
 * @property {() => void} end
 */

const READS_AT_ONCE = 16;

export class Background {
  #start;
  #module;
  #source;
  /** @type {Thread | null} */
  #thread = null;
  /** @type {Promise<unknown>} */
  #queue = Promise.resolve();
  /** @type {Set<AbortController>} */
  #calls = new Set();

  /**
   * @param {() => Thread} start
   * @param {WebAssembly.Module} module
   * @param {Source} source
   */
  constructor(start, module, source) {
    this.#start = start;
    this.#module = module;
    this.#source = source;
  }

  /**
   * @param {string} request
   * @param {Limits} limits
   */
  async respond(request, limits) {
    const call = new AbortController();
    /** @param {AbortSignal} signal */
    const inTurn = (signal) => {
      const reply = this.#queue.then(() => this.#answer(request, signal));
      this.#queue = reply.catch(() => {});
      return reply;
    };
    this.#calls.add(call);
    try {
      return await within(limits, inTurn, call);
    } finally {
      this.#calls.delete(call);
    }
  }

  /** Drops all that has been read, once the requests that are under way have ended. */
  forget() {
    this.#queue = this.#queue.then(() => this.#end());
  }

  close() {
    for (const call of this.#calls) call.abort(new HindsolveError("interrupted", "the table was closed"));
    this.forget();
  }

  #end() {
    this.#thread?.end();
    this.#thread = null;
  }

  /**
   * @param {string} request
   * @param {AbortSignal} signal
   */
  async #answer(request, signal) {
    signal.throwIfAborted();
    // A start is seen through, or calls with short limits would never get past it.
    if (!this.#thread) await this.#send({ module: this.#module, size: this.#source.size });
    /** @type {Piece[]} */
    let pieces = [];
    for (;;) {
      signal.throwIfAborted();
      const outcome = /** @type {Outcome} */ (await this.#send({ request, pieces }, signal));
      if ("reply" in outcome) return outcome.reply;
      const wanted = outcome.missing.values();
      pieces = [];
      const reads = Array.from({ length: READS_AT_ONCE }, async () => {
        for (const [start, end] of wanted) pieces.push(await this.#source.read(start, end, signal));
      });
      // Every read ends before the next request begins, so that none adds to its pieces.
      for (const read of await Promise.allSettled(reads)) if (read.status === "rejected") throw read.reason;
    }
  }

  /**
   * @param {Message} message
   * @param {AbortSignal} [signal]
   * @returns {Promise<Outcome | null>}
   */
  async #send(message, signal) {
    try {
      const thread = (this.#thread ??= this.#start());
      return await within({ signal }, () => thread.send(message));
    } catch (cause) {
      this.#end();
      throw explained("module" in message ? "io" : "internal", "hindsolve's worker failed", cause);
    }
  }
}
