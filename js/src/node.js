// The package in Node. index.d.ts describes it.

import { NODE } from "./node-platform.js";
import { openOn } from "./table.js";

export { HindsolveError } from "./error.js";

/** @type {typeof import("./index.js").open} */
export const open = (table, limits) => openOn(NODE, table, limits);
