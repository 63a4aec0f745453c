// Asks `hindsolve serve`. A static site has another file in this one's place, which asks a worker.

/** @import { Answered, Listing, Question, View } from "./api.js" */

/**
 * @param {string} path
 * @param {RequestInit} [options]
 * @returns {Promise<Answered<unknown>>}
 */
async function call(path, options) {
  try {
    const response = await fetch(path, options);
    if (response.ok) return { body: await response.json() };
    const { error = `The server answered with status ${response.status}.`, kind } = await response
      .json()
      .catch(() => ({}));
    return { fault: { text: error, kind, isPassing: response.status > 500 || response.status === 408 } };
  } catch {
    return { fault: { text: "The server does not answer. Is hindsolve serve still running?", isPassing: true } };
  }
}

export function fetchTables() {
  return /** @type {Promise<Answered<{ tables: Listing[] }>>} */ (call("tables"));
}

/**
 * @param {string} table
 * @param {Question} question
 * @param {AbortSignal} signal
 */
export function fetchView(table, question, signal) {
  const options = { method: "POST", body: JSON.stringify(question), signal };
  const answer = call(`tables/${encodeURIComponent(table)}/view`, options);
  return /** @type {Promise<Answered<View>>} */ (answer);
}
