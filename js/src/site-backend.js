// The explorer's backend in a static site: the tables are files beside the page, and a worker makes the views.

/** @import { Answered, Listing, Question, View } from "../../crates/serve/explorer/api.js" */
/** @import { Table } from "./table.js" */
import { explained, HindsolveError } from "./error.js";
import { body } from "./http.js";
import { PAGE } from "./page-platform.js";
import { openOn } from "./table.js";

/** For a view, with its searches and downloads. It is longer than the server's, as a phone is slower. */
const TIME_LIMIT_MS = 60_000;

/**
 * Only one table is kept open, for a phone's sake: a search may take 150 MB.
 * @type {{ name: string, table: Table } | undefined}
 */
let opened;

/** @returns {Promise<Answered<{ tables: Listing[] }>>} */
export async function fetchTables() {
  try {
    return {
      body: JSON.parse(new TextDecoder().decode(await body(await fetch("tables.json", { cache: "no-cache" })))),
    };
  } catch (cause) {
    return { fault: { text: explained("io", "cannot fetch tables.json", cause).message, isPassing: true } };
  }
}

/**
 * @param {string} name
 * @param {Question} question
 * @param {AbortSignal} signal
 * @returns {Promise<Answered<View>>}
 */
export async function fetchView(name, question, signal) {
  try {
    if (opened?.name !== name) {
      const table = await openOn(PAGE, `tables/${encodeURIComponent(name)}.hspack`, { signal });
      opened?.table.close();
      opened = { name, table };
    }
    const view = await opened.table.ask({ view: question }, { signal, timeLimit: TIME_LIMIT_MS });
    return { body: /** @type {View} */ (view) };
  } catch (cause) {
    const { message, kind } =
      cause instanceof HindsolveError ? cause : explained("internal", "hindsolve failed", cause);
    if (kind === "damaged") {
      // If the site has been published anew, the next request finds the new file.
      opened?.table.close();
      opened = undefined;
    }
    return { fault: { text: message, kind, isPassing: kind === "io" } };
  }
}
